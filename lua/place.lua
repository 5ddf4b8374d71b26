-- Where on screen an element lies, and whether the pointer would reach it there.

local Attributes = require("attributes")
local apps = require("apps")
local ax = require("ax")
local call = require("call")
local guard = require("guard")
local shared = require("shared")
local values = require("values")
local viewport = require("viewport")

local MOST_ANCESTORS = 2000
---What a frozen app on top of the element costs, in seconds.
local PATIENCE = 0.25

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

---The app of another's window that lies on top at a point.
---@param point Point
---@param pid integer
---@return integer|false pid
local function cover_at(point, pid)
  for _, row in ipairs(require("hs.window").list(true)) do
    local bounds, owner = row.kCGWindowBounds, row.kCGWindowOwnerPID
    local frame = { x = bounds.X, y = bounds.Y, width = bounds.Width, height = bounds.Height }
    local counts = row.kCGWindowAlpha > 0 and (owner == pid or row.kCGWindowLayer < shared.dock_layer)
    if counts and holds_point(frame, point) then
      return owner ~= pid and owner
    end
  end
  return false
end

---@param root Element An app, or the system-wide element.
---@param point Point
---@return Element|false|nil hit False if nothing is there, and nil without an answer.
local function hit_test(root, point)
  local ok, hit, problem = pcall(root.elementAtPosition, root, point.x, point.y)
  if ok and (hit or problem == ax.NO_VALUE) then
    return hit or false
  end
end

---Only the app-wide timeout, which is the user's, covers a system-wide hit test. So that comes last, when
---the apps that it may reach have answered.
---@param point Point
---@param pid integer Of the app that should be there.
---@return Element|false|nil hit As from `hit_test`.
local function topmost_at(point, pid)
  local cover = call.probe(cover_at, point, pid)
  local other = cover and apps.with_pid(cover)
  if other and ax.briefly(PATIENCE, ax.read, apps.element(other), "AXRole") then
    return false
  end
  local own, system_wide = hit_test(ax.bounded(apps.element(apps.running(pid)), 2), point), nil
  if (own ~= nil or cover) and call.avoided ~= "system_hit_test" then
    system_wide = hit_test(call.probe(ax.library().systemWideElement) or {}, point)
  end
  if system_wide ~= nil or call.avoided == "app_hit_test" then
    return system_wide
  elseif cover ~= nil then
    return not cover and own
  end
end

---@param found Found
---@param point Point
---@param lenient boolean?
---@return boolean
local function is_exposed(found, point, lenient)
  local hit = topmost_at(point, found.pid)
  if not hit then
    return lenient == true and hit == nil
  end
  return is_within(hit, found.element) or lenient == true and is_within(found.element, hit)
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
  if call.probe(is_on_a_display, point) == false then
    call.fail("covered", "the element is on no display")
  elseif not is_exposed(guard.found(place.located), point, place.lenient) then
    call.fail("covered", "something else lies at the element's place on screen")
  end
  return point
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

return { resolve = resolve, lies_at = lies_at }
