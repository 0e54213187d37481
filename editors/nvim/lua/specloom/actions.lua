-- What each :Specloom subcommand does. A call holds the `client`, the current `file`, the `words` and the `flags`.
local quickfix = require('specloom.quickfix')
local requests = require('specloom.requests')
local ui = require('specloom.ui')
local verdict = require('specloom.verdict')

local M = {}

--- The URI of a path that the user gave. None stands for the whole workspace.
local function scope(call, path)
  if not path then
    return nil
  end
  path = vim.fs.normalize(vim.fn.fnamemodify(path == '%' and call.file or path, ':p'))
  return path ~= call.client.root_dir and vim.uri_from_fname(path) or nil
end

local function unsaved_specs(client)
  return vim.tbl_filter(function(buffer)
    return vim.bo[buffer].modified and vim.bo[buffer].filetype == 'markdown'
  end, vim.tbl_keys(client.attached_buffers))
end

--- The server records a verdict in an open file by editing its buffer, and in any other on disk.
local function keep_recorded_verdict(client)
  for _, buffer in ipairs(unsaved_specs(client)) do
    vim.api.nvim_buf_call(buffer, function()
      vim.cmd('silent update')
    end)
  end
  vim.cmd.checktime()
end

local function gate(name, call, extra)
  if not call.file and name ~= 'arch' then
    return ui.error('Open a file of the spec first')
  end
  local argument =
    vim.tbl_extend('force', { uri = call.file and vim.uri_from_fname(call.file) }, call.flags, extra or {})
  -- A recorded verdict is about the files on disk, and may rewrite one.
  local writes = argument.save or argument.override
  local unsaved = writes and unsaved_specs(call.client)[1]
  if unsaved then
    return ui.error(('Write %s first: the result is recorded for the files on disk'):format(vim.fn.bufname(unsaved)))
  end
  if name == 'judge' then
    ui.info('Asking the model. :Specloom cancel stops it')
  end
  requests.execute(call.client, name, argument, function(result)
    -- A model's review edits no spec, and what the user typed while waiting is not ours to write.
    if writes and name ~= 'judge' then
      keep_recorded_verdict(call.client)
    end
    verdict.show(name, result, call.file, argument.override ~= nil)
  end)
end

--- Uses the answer that came with the command, or else asks for it.
local function given_or_asked(given, prompt, on_answer)
  if given ~= '' then
    return on_answer(given)
  end
  vim.ui.input({ prompt = prompt }, function(answer)
    if answer and vim.trim(answer) ~= '' then
      on_answer(vim.trim(answer))
    end
  end)
end

function M.check(call)
  requests.execute(call.client, 'check', { uri = scope(call, call.words[1]) }, function(result)
    local skipped = #result.not_checked
    local note = skipped > 0 and (' (%d not checked: `specloom check` says why)'):format(skipped) or ''
    quickfix.show('check' .. note, quickfix.entries(result.findings), 'No findings' .. note)
  end)
end

function M.trace(call)
  local format = call.flags.html and 'html' or call.flags.mermaid and 'mermaid' or 'text'
  local argument = { uri = scope(call, call.words[1] or call.file), format = format }
  requests.execute(call.client, 'trace', argument, function(result)
    if format == 'html' then
      ui.browse(result.content)
    else
      ui.report('trace', result.content, format, call.file)
    end
  end)
end

function M.review(call)
  gate('review', call)
end

function M.drift(call)
  gate('drift', call)
end

function M.override(call)
  local name = call.words[1]
  if name ~= 'review' and name ~= 'drift' then
    return ui.error('Say which gate to override: review or drift')
  end
  given_or_asked(table.concat(call.words, ' ', 2), 'Why may this plan go ahead? ', function(reason)
    gate(name, call, { override = reason })
  end)
end

function M.arch(call)
  gate('arch', call)
end

function M.audit(call)
  given_or_asked(call.words[1] or '', 'Group to audit: ', function(group)
    gate('audit', call, { group = group })
  end)
end

function M.judge(call)
  gate('judge', call)
end

function M.cancel(call)
  ui.info(requests.cancel(call.client) > 0 and 'Cancelled' or 'Nothing is running')
end

return M
