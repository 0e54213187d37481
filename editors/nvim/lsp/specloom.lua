---@type vim.lsp.Config
return {
  cmd = { 'specloom', 'serve' },
  filetypes = {
    'markdown',
    'toml',
    'yaml',
    'python',
    'javascript',
    'javascriptreact',
    'typescript',
    'typescriptreact',
    'go',
    'rust',
    'java',
    'cs',
  },
  root_dir = function(buffer, start_in)
    require('specloom.root').choose(buffer, start_in)
  end,
  get_language_id = function(_, filetype)
    return filetype == 'cs' and 'csharp' or filetype
  end,
  capabilities = { experimental = { specloomSelect = true } },
  settings = { specloom = { codeLens = true, inlayHints = true } },
  -- Neovim sends the settings only after the start. This way the first results already follow them.
  before_init = function(params, config)
    params.initializationOptions = config.settings
  end,
  commands = {
    ['specloom.showLocations'] = function(command, context)
      require('specloom.lenses').show_locations(command, context)
    end,
  },
  handlers = {
    ['specloom/status'] = function(_, status, context)
      require('specloom').on_status(context.client_id, status)
    end,
  },
}
