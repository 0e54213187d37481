-- Neovim's plugin managers load a repository from its root. This hands over to the plugin in editors/nvim.
local here = debug.getinfo(1, 'S').source:sub(2)
local plugin = vim.fs.joinpath(vim.fn.fnamemodify(here, ':p:h:h'), 'editors', 'nvim')
vim.opt.runtimepath:append(plugin)
dofile(vim.fs.joinpath(plugin, 'plugin', 'specloom.lua'))
