local ui = require('specloom.ui')

local M = {}

local TYPES = { CRITICAL = 'E', HIGH = 'E', MEDIUM = 'W', LOW = 'I' }

local function read_lines(path)
  local buffer = vim.fn.bufadd(path)
  if vim.api.nvim_buf_is_loaded(buffer) then
    return vim.api.nvim_buf_get_lines(buffer, 0, -1, false)
  end
  return vim.fn.filereadable(path) == 1 and vim.fn.readfile(path) or {}
end

--- The server counts code points, and the quickfix list counts bytes.
local function byte_column(line, column)
  return vim.str_byteindex(line or '', 'utf-32', column - 1, false) + 1
end

--- Quickfix entries for the findings of `specloom.check`.
function M.entries(findings)
  local files = vim.defaulttable(read_lines)
  return vim.tbl_map(function(finding)
    local lines = files[finding.path]
    local kind = TYPES[finding.severity]
    return {
      filename = finding.path,
      lnum = finding.line,
      col = byte_column(lines[finding.line], finding.column),
      end_lnum = finding.end_line,
      end_col = byte_column(lines[finding.end_line], finding.end_column),
      -- As with diagnostics, a finding that is not exact is at most a warning.
      type = (kind == 'E' and finding.basis ~= 'exact') and 'W' or kind,
      text = ('%s [%s]'):format(finding.message, finding.rule),
    }
  end, findings)
end

function M.show(title, entries, when_empty)
  vim.fn.setqflist({}, ' ', { title = 'specloom: ' .. title, items = entries })
  vim.cmd('botright cwindow')
  if #entries == 0 then
    ui.info(when_empty)
  end
end

return M
