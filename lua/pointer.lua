-- Moves, clicks, drags and scrolls.

local Attributes = require("attributes")
local ax = require("ax")
local call = require("call")
local eventtap = require("hs.eventtap")
local guard = require("guard")
local input = require("input")
local system = require("system")
local values = require("values")
local viewport = require("viewport")

local event = eventtap.event

local pointer = {}

---The prefixes of Hammerspoon's event types.
local BUTTONS = { left = "left", right = "right", middle = "other" }
---Apps tell a drag from a click by seeing the pointer travel.
local DRAG_STEPS = 6
---Apps miss mouse events that come without a gap.
local GAP_SECONDS = 0.015
local MOST_ANCESTORS = 2000

---@param inner Element
---@param outer Element
---@return boolean
local function is_within(inner, outer)
  local landmark = inner
  for count = 1, MOST_ANCESTORS do
    if inner == outer then
      return true
    end
    inner = ax.read(inner, "AXParent")
    if not values.is_element(inner) or inner == landmark then
      return false
    end
    -- Moving the landmark at each power of two finds any loop.
    landmark = count & (count - 1) == 0 and inner or landmark
  end
  return false
end

---@param target Element
---@param point Point
---@param lenient boolean?
---@return boolean
local function is_exposed(target, point, lenient)
  local hit, problem = ax.hit_test(point)
  if not hit then
    return lenient == true and problem ~= ax.NO_VALUE
  end
  return is_within(hit, target) or lenient == true and is_within(target, hit)
end

---@param frame Frame?
---@param point Point
---@return boolean
local function holds_point(frame, point)
  return frame ~= nil
    and point.x >= math.floor(frame.x)
    and point.x < frame.x + frame.width
    and point.y >= math.floor(frame.y)
    and point.y < frame.y + frame.height
end

---@param point Point
---@return boolean
local function is_on_a_display(point)
  for _, screen in ipairs(require("hs.screen").allScreens()) do
    local frame = screen:fullFrame()
    if holds_point({ x = frame.x, y = frame.y, width = frame.w, height = frame.h }, point) then
      return true
    end
  end
  return false
end

---@param place Place
---@return Point
local function resolve(place)
  if place.kind == "point" then
    return { x = place.x, y = place.y }
  end
  local attributes = Attributes.of(guard.found(place.located).element)
  local frame = attributes:frame()
  if attributes.gone then
    ax.fail(ax.GONE)
  elseif not frame or viewport.is_empty(frame) then
    call.fail("covered", "the element has no frame")
  end
  ---@cast frame Frame
  local point = { x = math.floor(frame.x + frame.width * place.x), y = math.floor(frame.y + frame.height * place.y) }
  if not is_on_a_display(point) then
    call.fail("covered", "the element is on no display")
  elseif not is_exposed(attributes.element, point, place.lenient) then
    call.fail("covered", "something else lies at the element's place on screen")
  end
  return point
end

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

---@param op Pointer
---@param from Point
---@param to Point
---@return hs.eventtap.event[]
local function travel(op, from, to)
  local events = {}
  for step = 1, DRAG_STEPS do
    local x, y = from.x + (to.x - from.x) * step // DRAG_STEPS, from.y + (to.y - from.y) * step // DRAG_STEPS
    events[step] = button_event(op, "leftMouseDragged", { x = x, y = y }, 1)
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

---@param place Place
---@param point Point
---@return boolean
local function lies_at(place, point)
  if place.kind == "point" then
    return place.x == point.x and place.y == point.y
  end
  return holds_point(Attributes.of(guard.found(place.located).element):frame(), point)
end

---A list can give its rows other content at any time, so the guards are checked at each end.
---@param op Pointer
---@param start Point
---@param require_front fun()
local function drag(op, start, require_front)
  local goal = resolve(op.gesture.to)
  local carry = travel(op, start, goal)
  table.insert(carry, 1, button_event(op, "leftMouseDown", start, 1))
  local drop, retreat = then_let_go(op, {}, goal), then_let_go(op, travel(op, goal, start), start)
  input.check_receiver(op.receiver, require_front)
  -- A move only prepares the drag, so it does not count as dispatched.
  event.newMouseEvent(event.types.mouseMoved, start, {}):post()
  call.pause(GAP_SECONDS)
  verify_at(op.gesture.to)
  verify_at(op.at)
  if not (lies_at(op.gesture.to, goal) and lies_at(op.at, start)) then
    call.fail("stale", "an end of the drag has moved")
  end
  input.check_receiver(op.receiver, require_front)
  input.post(carry, GAP_SECONDS)
  call.pause(GAP_SECONDS)
  -- A list that sorts as it is dragged over puts the dragged element in the destination's place.
  local is_unchanged, is_there = pcall(function()
    verify_at(op.gesture.to)
    return lies_at(op.gesture.to, goal) or lies_at(op.at, goal)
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
  local start = resolve(op.at)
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
