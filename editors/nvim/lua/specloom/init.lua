local M = {}

---@type table<integer, {bundles: integer, findings: integer, indexing: boolean}>
local statuses = {}

--- The server for the current buffer. In a buffer that has none, such as a report, the latest one to start.
---@return vim.lsp.Client?
function M.client()
  local all = vim.lsp.get_clients({ name = 'specloom' })
  return vim.lsp.get_clients({ name = 'specloom', bufnr = 0 })[1] or all[#all]
end

--- What a server last said about its workspace.
function M.status(client)
  client = client or M.client()
  return client and statuses[client.id]
end

--- A few words for a status line. Empty where there are no specs.
function M.statusline()
  local status = M.status()
  if status and status.indexing then
    return 'specloom: indexing'
  elseif not status or status.bundles == 0 then
    return ''
  end
  return ('specloom: %d finding%s'):format(status.findings, status.findings == 1 and '' or 's')
end

function M.on_status(client_id, status)
  statuses[client_id] = status
  require('specloom.lenses').refresh(client_id)
  vim.cmd.redrawstatus({ bang = true })
end

return M
