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
  if math.max(math.abs(point.x), math.abs(point.y)) >= 2 ^ 31 then
    call.fail("covered", "the element is not on screen")
  elseif not is_exposed(attributes.element, point, place.lenient) then
    call.fail("covered", "something else lies at the element's place on screen")
  end
  return point
end

---@param op Pointer
---@param start Point
---@return hs.eventtap.event[]
local function events_of(op, start)
  local gesture, events = op.gesture, { event.newMouseEvent(event.types.mouseMoved, start, op.modifiers) }

  ---@param name string
  ---@param at Point
  ---@param click_state integer
  local function add(name, at, click_state)
    local made = event.newMouseEvent(event.types[name], at, op.modifiers)
    events[#events + 1] = made:setProperty(event.properties.mouseEventClickState, click_state)
  end

  if gesture.kind == "click" then
    for state = 1, gesture.count do
      add(BUTTONS[gesture.button] .. "MouseDown", start, state)
      add(BUTTONS[gesture.button] .. "MouseUp", start, state)
    end
  elseif gesture.kind == "drag" then
    local goal = resolve(gesture.to)
    add("leftMouseDown", start, 1)
    for step = 1, DRAG_STEPS do
      local x, y = start.x + (goal.x - start.x) * step // DRAG_STEPS, start.y + (goal.y - start.y) * step // DRAG_STEPS
      add("leftMouseDragged", { x = x, y = y }, 1)
    end
    add("leftMouseUp", goal, 1)
  elseif gesture.kind == "scroll" then
    -- The wheel counts up and left as positive. The event is made before the pointer has moved.
    events[#events + 1] = event.newScrollEvent({ -gesture.dx, -gesture.dy }, op.modifiers, "pixel"):location(start)
  end
  input.add_releases(events, op.modifiers)
  return events
end

---@param op Pointer
---@return Output
function pointer.pointer(op)
  system.require_access()
  local require_front = input.front_check(op.receiver.pid)
  if op.at.kind == "element" then
    -- An app that is behind another would otherwise fail as covered.
    require_front()
  end
  local start = resolve(op.at)
  local events = events_of(op, start)
  input.check_receiver(op.receiver, require_front)
  input.post(events, GAP_SECONDS)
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
