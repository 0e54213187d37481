local M = {}

local function notifier(level)
  return function(message)
    vim.notify('specloom: ' .. message, level)
  end
end

M.info = notifier(vim.log.levels.INFO)
M.warn = notifier(vim.log.levels.WARN)
M.error = notifier(vim.log.levels.ERROR)

local function report_buffer(name)
  local buffer = vim.fn.bufadd('specloom://' .. name)
  -- A report quotes the repository, which must not get to set options.
  vim.bo[buffer].modeline = false
  vim.bo[buffer].buftype = 'nofile'
  vim.bo[buffer].bufhidden = 'wipe'
  vim.bo[buffer].swapfile = false
  vim.fn.bufload(buffer)
  vim.keymap.set('n', 'q', '<C-w>c', { buffer = buffer, desc = 'Close the report' })
  return buffer
end

--- Shows read-only text in a split, or in the window that shows the last report of that name.
--- `source` is the file that it is about, which the next command then applies to.
function M.report(name, text, filetype, source)
  local buffer = report_buffer(name)
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, vim.split(vim.trim(text), '\r?\n'))
  vim.bo[buffer].modifiable = false
  vim.b[buffer].specloom_source = source
  local window = vim.fn.bufwinid(buffer)
  if window == -1 then
    vim.api.nvim_open_win(buffer, true, { split = 'below', win = -1 })
  else
    vim.api.nvim_set_current_win(window)
  end
  vim.bo[buffer].filetype = filetype
end

function M.browse(html)
  local path = vim.fn.tempname() .. '.html'
  vim.fn.writefile(vim.split(html, '\n'), path)
  local _, failure = vim.ui.open(path)
  M.info(failure and ('No browser could be opened. The page is ' .. path) or ('Opened ' .. path))
end

return M
