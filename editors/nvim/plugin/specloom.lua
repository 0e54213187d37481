if vim.g.loaded_specloom then
  return
end
vim.g.loaded_specloom = true

if vim.fn.has('nvim-0.11') == 0 then
  vim.notify('specloom needs Neovim 0.11 or newer', vim.log.levels.ERROR)
  return
end

vim.api.nvim_create_user_command('Specloom', function(call)
  require('specloom.commands').run(call.fargs)
end, {
  nargs = '+',
  desc = 'Check, trace and gate specs',
  complete = function(word, line, cursor)
    return require('specloom.commands').complete(word, line:sub(1, cursor))
  end,
})

-- An autocommand rather than on_attach, which a user's own on_attach would replace.
vim.api.nvim_create_autocmd('LspAttach', {
  group = vim.api.nvim_create_augroup('specloom', {}),
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == 'specloom' then
      require('specloom.lenses').attach(client, event.buf)
      require('specloom.diagnostics').draw_after_insert()
    end
  end,
})

if vim.g.specloom_autostart ~= false and vim.g.specloom_autostart ~= 0 then
  vim.lsp.enable('specloom')
end
