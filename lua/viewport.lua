-- The geometry of what is on screen: clips, and how far outside them a node lies.

local shared = require("shared")

local viewport = {}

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

---The clip of a node's children, by the rule of `backends/contract/clip.rs`.
---@param visit Visit
---@return Frame?
function viewport.clip_within(visit)
  local own = visit.frame and not viewport.is_empty(visit.frame) and visit.frame or nil
  if visit.is_window or shared.floating_roles[visit.role] then
    return own
  elseif visit.role ~= "AXScrollArea" or not own then
    return visit.clip
  end
  return visit.clip and intersection(own, visit.clip) or own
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
  local floats = shared.floating_roles[visit.role]
  if not frame or not clip or floats or viewport.is_empty(frame) or intersection(frame, clip) then
    return nil
  end
  local across = math.max(clip.x - (frame.x + frame.width), frame.x - (clip.x + clip.width), 0)
  local down = math.max(clip.y - (frame.y + frame.height), frame.y - (clip.y + clip.height), 0)
  return across + down
end

return viewport
