-- Runs the server's commands without blocking the editor.
local ui = require('specloom.ui')

local M = {}

local REQUEST_CANCELLED = -32800

--- Calls `on_result` if `specloom.NAME` succeeds, and tells the user if it fails.
function M.execute(client, name, argument, on_result)
  local params = { command = 'specloom.' .. name, arguments = { next(argument) and argument or vim.empty_dict() } }
  client:request('workspace/executeCommand', params, function(failure, result)
    if not failure then
      on_result(result)
    elseif failure.code ~= REQUEST_CANCELLED then
      -- The server's advice suits any editor, so it cannot name our flag.
      local is_draft = name == 'arch' and vim.endswith(failure.message, 'check the draft anyway')
      ui.error(failure.message .. (is_draft and ' with :Specloom arch --allow-draft' or ''))
    end
  end)
end

--- Cancels the commands that are still running, and returns how many there were.
function M.cancel(client)
  local cancelled = 0
  for id, request in pairs(client.requests) do
    if request.type == 'pending' and request.method == 'workspace/executeCommand' then
      client:cancel_request(id)
      cancelled = cancelled + 1
    end
  end
  return cancelled
end

return M
