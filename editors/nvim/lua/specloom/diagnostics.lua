-- Neovim draws diagnostics that arrive in Insert mode when that mode ends, but only if it ends in their own buffer.
-- An edit to one document raises findings in the others, so those are drawn here.
local M = {}

local waiting = {}

local function is_inserting()
  return vim.startswith(vim.api.nvim_get_mode().mode, 'i')
end

local function draw_waiting()
  if is_inserting() then
    return
  end
  for buffer in pairs(waiting) do
    if vim.api.nvim_buf_is_loaded(buffer) then
      vim.diagnostic.show(nil, buffer)
    end
  end
  waiting = {}
end

function M.draw_after_insert()
  local group = vim.api.nvim_create_augroup('specloom.diagnostics', {})
  vim.api.nvim_create_autocmd('DiagnosticChanged', {
    group = group,
    callback = function(event)
      if is_inserting() and #vim.lsp.get_clients({ name = 'specloom', bufnr = event.buf }) > 0 then
        waiting[event.buf] = true
      end
    end,
  })
  -- CTRL-C leaves the mode with no InsertLeave.
  vim.api.nvim_create_autocmd('ModeChanged', { group = group, pattern = 'i*:*', callback = draw_waiting })
end

return M
