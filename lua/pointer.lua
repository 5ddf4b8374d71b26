-- Moves, clicks, drags and scrolls.

local call = require("call")
local eventtap = require("hs.eventtap")
local guard = require("guard")
local input = require("input")
local places = require("place")
local shared = require("shared")
local system = require("system")

local event = eventtap.event

local pointer = {}

---The prefixes of Hammerspoon's event types.
local BUTTONS = { left = "left", right = "right", middle = "other" }
---Apps miss mouse events that come without a gap.
local GAP_SECONDS = 0.015

---@param op Pointer
---@param name string
---@param at Point
---@param click_state integer
---@return hs.eventtap.event
local function button_event(op, name, at, click_state)
  local made = event.newMouseEvent(event.types[name], at, op.modifiers)
  return made:setProperty(event.properties.mouseEventClickState, click_state)
end

---Of any gesture but a drag.
---@param op Pointer
---@param start Point
---@return hs.eventtap.event[]
local function events_of(op, start)
  local gesture, events = op.gesture, { event.newMouseEvent(event.types.mouseMoved, start, op.modifiers) }
  if gesture.kind == "click" then
    for state = 1, gesture.count do
      events[#events + 1] = button_event(op, BUTTONS[gesture.button] .. "MouseDown", start, state)
      events[#events + 1] = button_event(op, BUTTONS[gesture.button] .. "MouseUp", start, state)
    end
  elseif gesture.kind == "scroll" then
    -- The wheel counts up and left as positive. The event is made before the pointer has moved.
    events[#events + 1] = event.newScrollEvent({ -gesture.dx, -gesture.dy }, op.modifiers, "pixel"):location(start)
  end
  input.add_releases(events, op.modifiers)
  return events
end

---Moves as `drag_path` in `backends/contract/input.rs` does.
---@param op Pointer
---@param from Point
---@param to Point
---@return hs.eventtap.event[]
local function travel(op, from, to)
  local events, dx, dy, steps = {}, to.x - from.x, to.y - from.y, shared.drag_steps
  for step = 0, steps do
    local part = step > 0 and step / steps or math.min(shared.drag_nudge / math.sqrt(dx ^ 2 + dy ^ 2), 1 / steps)
    local at = { x = math.floor(from.x + dx * part + 0.5), y = math.floor(from.y + dy * part + 0.5) }
    events[step + 1] = button_event(op, "leftMouseDragged", at, 1)
  end
  return events
end

---@param op Pointer
---@param events hs.eventtap.event[]
---@param at Point
---@return hs.eventtap.event[] events With those added that end a drag.
local function then_let_go(op, events, at)
  events[#events + 1] = button_event(op, "leftMouseUp", at, 1)
  input.add_releases(events, op.modifiers)
  return events
end

---@param place Place
local function verify_at(place)
  if place.kind == "element" then
    guard.verify(guard.found(place.located))
  end
end

---A list can give its rows other content at any time, so the guards are checked at each end.
---@param op Pointer
---@param start Point
---@param require_front fun()
local function drag(op, start, require_front)
  local goal = places.resolve(op.gesture.to)
  local press, carry = { button_event(op, "leftMouseDown", start, 1) }, travel(op, start, goal)
  local drop, retreat = then_let_go(op, {}, goal), then_let_go(op, travel(op, goal, start), start)
  input.check_receiver(op.receiver, require_front)
  -- A move only prepares the drag, so it does not count as dispatched.
  event.newMouseEvent(event.types.mouseMoved, start, {}):post()
  call.pause(GAP_SECONDS)
  verify_at(op.gesture.to)
  verify_at(op.at)
  if not (places.lies_at(op.gesture.to, goal) and places.lies_at(op.at, start)) then
    call.fail("stale", "an end of the drag has moved")
  end
  input.check_receiver(op.receiver, require_front)
  input.post(press)
  call.pause(shared.drag_hold_ms / 1000)
  input.post_regardless(carry, GAP_SECONDS)
  call.pause(shared.drag_rest_ms / 1000)
  -- A list that sorts as it is dragged over puts the dragged element in the destination's place.
  local is_unchanged, is_there = pcall(function()
    verify_at(op.gesture.to)
    return places.lies_at(op.gesture.to, goal) or places.lies_at(op.at, goal)
  end)
  local holds = is_unchanged and is_there
  input.post_regardless(holds and drop or retreat, GAP_SECONDS)
  if not holds then
    call.fail("stale", "the destination changed during the drag, which ended back at its start")
  end
end

---@param op Pointer
---@return Output
function pointer.pointer(op)
  system.require_access()
  local require_front = input.front_check(op.receiver)
  if op.at.kind == "element" then
    -- An app that is behind another would otherwise fail as covered.
    require_front()
  end
  local start = places.resolve(op.at)
  if op.gesture.kind == "drag" then
    drag(op, start, require_front)
  else
    local events = events_of(op, start)
    input.check_receiver(op.receiver, require_front)
    input.post(events, GAP_SECONDS)
  end
  return { point = start }
end

function pointer.release()
  local events, held, pressed = {}, eventtap.checkKeyboardModifiers(), eventtap.checkMouseButtons()
  for button, prefix in pairs(BUTTONS) do
    if pressed[button] then
      local at = require("hs.mouse").absolutePosition()
      events[#events + 1] = event.newMouseEvent(event.types[prefix .. "MouseUp"], { x = at.x, y = at.y }, {})
    end
  end
  for _, name in ipairs(input.MODIFIERS) do
    input.add_releases(events, { held[name] and name or nil })
  end
  input.post(events)
end

return pointer
