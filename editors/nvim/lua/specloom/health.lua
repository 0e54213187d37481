local health = vim.health

local M = {}

--- The plugin comes with the server's source. specloom is not on PyPI, so the advice never installs it by name.
local function install_advice()
  local here = debug.getinfo(1, 'S').source:sub(2)
  local checkout = vim.fn.shellescape(vim.fs.root(here, 'pyproject.toml') or 'PATH/TO/CHECKOUT')
  return {
    ('Install it with Python 3.11 or newer: `uv tool install %s` or `pipx install %s`'):format(checkout, checkout),
    "Or name it: `vim.lsp.config('specloom', { cmd = { '/path/to/specloom', 'serve' } })`",
  }
end

local function check_program(cmd)
  if type(cmd) ~= 'table' then
    return health.info('The server is started by a function of your own')
  elseif vim.fn.executable(cmd[1]) == 0 then
    return health.error(('`%s` was not found'):format(cmd[1]), install_advice())
  end
  local program = vim.iter(cmd):filter(function(word)
    return word ~= 'serve' and word ~= '--stdio'
  end)
  local result = vim.system(vim.list_extend(program:totable(), { '--version' }), { text = true }):wait(30000)
  local version = (result.stdout or ''):match('^specloom %d%S*')
  if version then
    health.ok(('%s: %s'):format(version, vim.fn.exepath(cmd[1])))
  else
    health.error(('`%s` does not run as specloom: %s'):format(cmd[1], vim.trim(result.stderr or '')), install_advice())
  end
end

local function check_clients()
  local clients = vim.lsp.get_clients({ name = 'specloom' })
  if #clients == 0 then
    health.info('No server is running. One starts when you open a Markdown file')
  end
  for _, client in ipairs(clients) do
    local status = require('specloom').status(client)
    local found = status and (' (bundles: %d, findings: %d)'):format(status.bundles, status.findings) or ''
    health.ok(('Running in %s%s'):format(client.root_dir or 'no workspace', found))
  end
end

function M.check()
  health.start('specloom')
  if vim.fn.has('nvim-0.11') == 0 then
    return health.error('specloom needs Neovim 0.11 or newer')
  end
  check_program(vim.lsp.config.specloom.cmd)
  if vim.lsp.is_enabled and not vim.lsp.is_enabled('specloom') then
    health.warn('The server is not enabled', "Call `vim.lsp.enable('specloom')`")
  end
  check_clients()
  health.info('Log: ' .. vim.lsp.log.get_filename())
end

return M
