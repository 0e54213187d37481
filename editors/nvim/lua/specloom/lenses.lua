-- Code lenses, which Neovim shows only when asked.
local M = {}

-- Neovim 0.12 keeps lenses current once they are enabled. In 0.11 each refresh must be asked for.
local automatic = vim.lsp.codelens.enable ~= nil

local function wanted(client, buffer)
  return vim.bo[buffer].filetype == 'markdown' and client:supports_method('textDocument/codeLens', buffer)
end

function M.attach(client, buffer)
  if not wanted(client, buffer) then
    return
  elseif automatic then
    return vim.lsp.codelens.enable(true, { bufnr = buffer })
  end
  vim.api.nvim_create_autocmd({ 'BufEnter', 'InsertLeave', 'TextChanged' }, {
    group = vim.api.nvim_create_augroup('specloom.lenses.' .. buffer, {}),
    buffer = buffer,
    callback = function()
      M.refresh(client.id)
    end,
  })
  vim.lsp.codelens.refresh({ bufnr = buffer })
end

--- A lens counts citations in other files, so an edit anywhere may change those on screen.
function M.refresh(client_id)
  local client = vim.lsp.get_client_by_id(client_id)
  if automatic or not client then
    return
  end
  for _, buffer in ipairs(vim.fn.tabpagebuflist()) do
    if client.attached_buffers[buffer] and wanted(client, buffer) then
      vim.lsp.codelens.refresh({ bufnr = buffer })
    end
  end
end

--- Runs a lens: the places that it counts go to the quickfix list.
function M.show_locations(command, context)
  local client = assert(vim.lsp.get_client_by_id(context.client_id))
  local items = vim.lsp.util.locations_to_items(command.arguments[3], client.offset_encoding)
  require('specloom.quickfix').show(command.title, items, command.title .. ': no places to list')
end

return M
