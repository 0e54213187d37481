-- A verdict in a split, from which the reader goes to each place that it names.
local ui = require('specloom.ui')

local M = {}

local namespace = vim.api.nvim_create_namespace('specloom.places')
vim.api.nvim_set_hl(0, 'SpecloomPlace', { default = true, link = 'Underlined' })

--- In a window that shows the file, or else the one that the reader came from. The report stays open.
local function open(path, line)
  local buffer = vim.fn.bufadd(path)
  local windows = { vim.fn.bufwinid(buffer), vim.fn.win_getid(vim.fn.winnr('#')) }
  local window = vim.iter(vim.list_extend(windows, vim.api.nvim_tabpage_list_wins(0))):find(function(each)
    return each > 0 and vim.bo[vim.api.nvim_win_get_buf(each)].buftype == ''
  end)
  if window then
    vim.api.nvim_set_current_win(window)
  else
    vim.cmd('aboveleft new')
  end
  vim.cmd("normal! m'")
  vim.bo[buffer].buflisted = true
  vim.cmd('hide buffer ' .. buffer)
  if line then
    vim.fn.cursor(line, 1)
    vim.cmd('normal! zv')
  end
end

--- The place under the cursor, or else the next on its line, or else the last before it.
local function follow(places)
  local chosen
  for _, place in ipairs(places) do
    if place.report_line == vim.fn.line('.') then
      chosen = place
      if vim.str_utfindex(vim.fn.getline('.'), 'utf-32', vim.fn.col('.') - 1) + 1 < place.report_end_column then
        break
      end
    end
  end
  if not chosen then
    return ui.info('This line names no place. They are underlined')
  end
  open(chosen.path, chosen.line)
end

local function underline(places)
  vim.api.nvim_buf_clear_namespace(0, namespace, 0, -1)
  for _, place in ipairs(places) do
    local text = vim.fn.getline(place.report_line)
    local first = vim.str_byteindex(text, 'utf-32', place.report_column - 1, false)
    local last = vim.str_byteindex(text, 'utf-32', place.report_end_column - 1, false)
    vim.api.nvim_buf_set_extmark(0, namespace, place.report_line - 1, first, {
      end_col = last,
      hl_group = 'SpecloomPlace',
    })
  end
end

local function tell(name, result, saved, is_overridden)
  local parts = type(result.verdict) == 'string' and { result.verdict } or {}
  if is_overridden then
    table.insert(parts, 'overridden')
  end
  if #saved > 0 then
    local names = vim.tbl_map(function(file)
      return vim.fn.strtrans(vim.fn.fnamemodify(file.path, ':~:.'))
    end, saved)
    table.insert(parts, 'saved in ' .. table.concat(names, ' and '))
  end
  if #parts > 0 then
    local say = result.blocked and ui.warn or ui.info
    say(('%s: %s'):format(name, table.concat(parts, ', ')))
  end
end

function M.show(name, result, source, is_overridden)
  -- An older server sends neither.
  local places, saved = result.places or {}, result.saved or {}
  ui.report(name, result.report, 'markdown', source)
  underline(places)
  vim.keymap.set('n', '<CR>', function()
    follow(places)
  end, { buffer = true, desc = 'Go to the place' })
  vim.keymap.set('n', 'o', function()
    if not saved[1] then
      return ui.info('This run saved nothing')
    end
    open(saved[1].path)
  end, { buffer = true, desc = 'Open the saved file' })
  vim.wo[0][0].winbar = '<CR> go to a place   ' .. (saved[1] and 'o open the saved file   ' or '') .. 'q close'
  tell(name, result, saved, is_overridden)
end

return M
