-- Tells the rows that a large table shows from the hidden ones, which can be slow to read.

local ax = require("ax")
local call = require("call")
local shared = require("shared")
local values = require("values")

local rows = {}

---@param visit Visit
---@return boolean
function rows.is_large_table(visit)
  return (visit.role == "AXTable" or visit.role == "AXOutline") and #visit.children > shared.large_table
end

---Marks the positions of some of the children. Both lists are mostly in one order, so each search
---starts at the previous hit.
---@param children Element[]
---@param list any
---@param marked table<integer, boolean>
local function mark(children, list, marked)
  local cursor = 0
  for _, row in ipairs(values.elements(list)) do
    call.require_work_time()
    for step = 0, #children - 1 do
      local index = (cursor + step) % #children + 1
      if children[index] == row then
        cursor, marked[index] = index, true
        break
      end
    end
  end
end

---@class Rows Positions among a table's children, from 1.
---@field shown integer[] The visible and selected rows, and the header.
---@field hidden integer[]
---@field before integer How many of the hidden ones precede the first visible row.

---@param visit Visit
---@return Rows? rows Nil if the table does not say which are visible.
function rows.split(visit)
  local visible = ax.read(visit.element, "AXVisibleRows")
  if visible == nil then
    return nil
  end
  local children, marked = visit.children, {}
  mark(children, visible, marked)
  ---@type integer?
  local first_visible
  for index in pairs(marked) do
    first_visible = math.min(index, first_visible or index)
  end
  mark(children, ax.read(visit.element, "AXSelectedRows"), marked)
  mark(children, ax.read(visit.element, "AXHeader"), marked)
  local split = { shown = {}, hidden = {}, before = 0 }
  for index = 1, #children do
    if index == first_visible then
      split.before = #split.hidden
    end
    table.insert(marked[index] and split.shown or split.hidden, index)
  end
  return split
end

---The hidden rows nearest to the visible ones: first those above, then those below.
---@param split Rows
---@param viewport Viewport
---@return integer[]
function rows.nearest(split, viewport)
  local nearest = {}
  for index = split.before, math.max(split.before - viewport.rows + 1, 1), -1 do
    nearest[#nearest + 1] = split.hidden[index]
  end
  local last = math.min(split.before + (viewport.rows_after or viewport.rows), #split.hidden)
  return table.move(split.hidden, split.before + 1, last, #nearest + 1, nearest)
end

return rows
