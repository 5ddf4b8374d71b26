-- The geometry of what is on screen: clips, and how far outside them a node lies.

local viewport = {}

---These float above the window, so nothing around them clips them.
local FLOATING = { AXMenu = true, AXPopover = true, AXSheet = true }

---@param frame Frame
---@return boolean
function viewport.is_empty(frame)
  return frame.width <= 0 or frame.height <= 0
end

---@param a Frame
---@param b Frame
---@return Frame?
local function intersection(a, b)
  local x, y = math.max(a.x, b.x), math.max(a.y, b.y)
  local right, bottom = math.min(a.x + a.width, b.x + b.width), math.min(a.y + a.height, b.y + b.height)
  return right > x and bottom > y and { x = x, y = y, width = right - x, height = bottom - y } or nil
end

---The clip of a node's children.
---@param visit Visit
---@return Frame?
function viewport.clip_within(visit)
  local frame, clip = visit.frame, visit.clip
  if FLOATING[visit.role] then
    return frame
  elseif visit.role ~= "AXScrollArea" or not frame then
    return clip
  elseif not clip then
    return frame
  end
  return intersection(frame, clip) or { x = frame.x, y = frame.y, width = 0, height = 0 }
end

---@param visit Visit
---@return boolean
function viewport.is_closed_menu(visit)
  return visit.role == "AXMenu" and visit.frame ~= nil and viewport.is_empty(visit.frame)
end

---How far a node lies from its clip.
---@param visit Visit
---@return number? gap Nil unless it is outside.
function viewport.gap(visit)
  local frame, clip = visit.frame, visit.clip
  if not frame or not clip or FLOATING[visit.role] or viewport.is_empty(frame) or intersection(frame, clip) then
    return nil
  end
  local across = math.max(clip.x - (frame.x + frame.width), frame.x - (clip.x + clip.width), 0)
  local down = math.max(clip.y - (frame.y + frame.height), frame.y - (clip.y + clip.height), 0)
  return across + down
end

return viewport
