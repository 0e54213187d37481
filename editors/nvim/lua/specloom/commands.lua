-- Reads and completes the :Specloom command line.
local actions = require('specloom.actions')
local ui = require('specloom.ui')

local M = {}

--- Each subcommand's flags, how many other words it takes, and what those complete to.
local SUBCOMMANDS = {
  check = { flags = {}, words = 1, paths = true },
  trace = { flags = { '--html', '--mermaid' }, words = 1, paths = true },
  review = { flags = { '--save', '--strict' }, words = 0 },
  drift = { flags = { '--save', '--strict' }, words = 0 },
  override = { flags = { '--strict' }, words = math.huge, choices = { 'review', 'drift' } },
  arch = { flags = { '--strict', '--allow-draft' }, words = 0 },
  audit = { flags = { '--save', '--strict' }, words = 1 },
  judge = { flags = { '--refresh', '--save' }, words = 0 },
  cancel = { flags = {}, words = 0 },
}

local function names()
  return vim.fn.sort(vim.tbl_keys(SUBCOMMANDS))
end

--- Splits the arguments into words and flags (`--allow-draft` becomes `allowDraft`), or says what is wrong.
local function parse(name, arguments)
  local subcommand = SUBCOMMANDS[name]
  if not subcommand then
    return nil, ('Unknown command "%s". Use one of: %s'):format(name, table.concat(names(), ', '))
  end
  local call = { words = {}, flags = {} }
  for _, argument in ipairs(arguments) do
    -- A reason may hold anything once it has begun.
    local is_flag = vim.startswith(argument, '--') and #call.words < 2
    if is_flag and vim.list_contains(subcommand.flags, argument) then
      call.flags[argument:sub(3):gsub('%-(%l)', string.upper)] = true
    elseif not is_flag and #call.words < subcommand.words then
      table.insert(call.words, argument)
    else
      return nil, ('%s does not take "%s". See :help :Specloom-%s'):format(name, argument, name)
    end
  end
  return call
end

local function current_file()
  local path = vim.api.nvim_buf_get_name(0)
  return vim.b.specloom_source or (vim.bo.buftype == '' and path ~= '' and path or nil)
end

function M.run(arguments)
  local name = arguments[1]
  local call, problem = parse(name, vim.list_slice(arguments, 2))
  if not call then
    return ui.error(problem)
  end
  call.file = current_file()
  call.client = require('specloom').client()
  if not call.client then
    return ui.error('No server is running. Open a spec, or see :checkhealth specloom')
  end
  actions[name](call)
end

function M.complete(word, line)
  local name = line:match('Spec%a*%s+(%S+)%s')
  local subcommand = SUBCOMMANDS[name] or { flags = {} }
  local candidates = name and vim.list_extend(vim.list_slice(subcommand.choices or {}), subcommand.flags) or names()
  local matches = vim.tbl_filter(function(candidate)
    return vim.startswith(candidate, word)
  end, candidates)
  return subcommand.paths and vim.list_extend(matches, vim.fn.getcompletion(word, 'file')) or matches
end

return M
