-- `hs.window`. Failures read as empty strings and zeros, as in the real module.

local application = require("hs.application")
local ax = require("sim.ax")
local fnutils = require("hs.fnutils")
local geometry = require("hs.geometry")
local native = require("sim.native")
local objects = require("sim.objects")
local runLoop = require("sim.run_loop")
local skin = require("sim.skin")
local unmodelled = require("sim.unmodelled")

local FINDER = "com.apple.finder"

local Window = objects.Window
local method = skin.methods(Window)
local window = { animationDuration = 0.2, setFrameCorrectness = false }

---@type table<integer, table> By window id, the frame that an animation will end in.
local destinations = {}

for name, attribute in pairs({ title = "AXTitle", role = "AXRole", subrole = "AXSubrole" }) do
  method(name, "", function(state)
    return ax.read(state.ref, attribute) or ""
  end)
end

for name, attribute in pairs({ isMinimized = "AXMinimized", isFullScreen = "AXFullScreen" }) do
  method(name, "", function(state)
    return ax.read(state.ref, attribute) == true
  end)
end

local SETTERS = {
  minimize = { "AXMinimized", true },
  unminimize = { "AXMinimized", false },
  becomeMain = { "AXMain", true },
}
for name, setting in pairs(SETTERS) do
  method(name, "", function(state, self)
    ax.write(state.ref, setting[1], setting[2])
    return self
  end)
end

for _, field in ipairs({ "id", "pid" }) do
  method(field, "", function(state)
    return state[field]
  end)
end

method("setFullScreen", "boolean", function(state, self, on)
  ax.write(state.ref, "AXFullScreen", on)
  return self
end)

method("application", "", function(state)
  return objects.applicationForPid(state.pid)
end)

method("isStandard", "", function(_, self)
  return self:subrole() == "AXStandardWindow"
end)

method("raise", "", function(state, self)
  ax.call(native.perform, state.ref, "AXRaise")
  return self
end)

method("close", "", function(state)
  local button = ax.follow(state.ref, "AXCloseButton")
  return button ~= nil and ax.call(native.perform, button, "AXPress") == true
end)

function Window:isVisible()
  local app = self:application()
  return app ~= nil and not app:isHidden() and not self:isMinimized()
end

function Window:focus()
  local app = self:application()
  if app then
    self:becomeMain()
    app:setFrontmost()
    if app:bundleID() == FINDER then
      runLoop.later(0.3, function()
        self:becomeMain()
      end)
      self:becomeMain()
    end
  end
  return self
end

function Window:topLeft()
  local state = skin.state(self)
  return geometry.point(destinations[state.id] or ax.read(state.ref, "AXPosition") or { x = 0.0, y = 0.0 })
end

function Window:size()
  local state = skin.state(self)
  return geometry.size(destinations[state.id] or ax.read(state.ref, "AXSize") or { w = 0.0, h = 0.0 })
end

function Window:frame()
  return geometry.new(self:topLeft(), self:size())
end

function Window:setTopLeft(...)
  ax.write(skin.state(self).ref, "AXPosition", geometry.point(...))
  return self
end

function Window:setSize(...)
  ax.write(skin.state(self).ref, "AXSize", geometry.size(...))
  return self
end

function Window:setFrame(rect, duration)
  local frame, id = geometry.new(rect):floor(), self:id()
  if not (frame.x and frame.w) then
    error("invalid rect", 2)
  end
  local function arrive()
    if destinations[id] == frame then
      destinations[id] = nil
      ax.read({ id = native.applicationElement(self:pid()) }, "AXEnhancedUserInterface")
      self:setSize(frame):setTopLeft(frame):setSize(frame)
    end
  end
  duration = duration == nil and window.animationDuration or duration
  destinations[id] = frame
  if type(duration) == "number" and duration > 0 then
    runLoop.later(duration, arrive)
  else
    arrive()
  end
  return self
end

function Window:screen()
  return require("hs.screen").find(self:frame())
end

function Window:__tostring()
  return skin.describe(self, self:title())
end

skin.compareBy(Window, function(state)
  return state.ref.id
end)

window.timeout = skin.strict("number", function(seconds)
  if seconds >= 0 then
    ax.setTimeout({ id = native.systemWideElement }, seconds)
  end
  return seconds >= 0
end)

window.focusedWindow = skin.strict("", function()
  local app = ax.follow({ id = native.systemWideElement }, "AXFocusedApplication")
  return objects.window(app and ax.follow(app, "AXFocusedWindow"))
end)

function window.list(all)
  if not select(2, coroutine.running()) then
    unmodelled.raise("hs.window.list in a coroutine, where it corrupts the Lua stack")
  end
  local rows = native.windowList()
  for index, row in ipairs(all and {} or rows) do
    if row.kCGWindowName == "Dock" then
      return table.move(rows, index + 1, #rows, 1, {})
    end
  end
  return rows
end

function window.allWindows()
  return fnutils.mapCat(application.runningApplications(), function(app)
    return fnutils.ifilter(app:kind() >= 0 and app:allWindows() or {}, function(candidate)
      return app:bundleID() ~= FINDER or candidate:role() == "AXWindow"
    end)
  end)
end

function window.visibleWindows()
  return fnutils.mapCat(application.runningApplications(), function(app)
    return app:kind() > 0 and not app:isHidden() and app:visibleWindows() or {}
  end)
end

function window.minimizedWindows()
  return fnutils.ifilter(window.allWindows(), Window.isMinimized)
end

function window.orderedWindows()
  local byId = {}
  for _, visible in ipairs(window.visibleWindows()) do
    byId[visible:id()] = visible
  end
  return fnutils.imap(native.windowList(), function(row)
    return byId[row.kCGWindowNumber]
  end)
end

function window.frontmostWindow()
  return window.focusedWindow() or window.orderedWindows()[1]
end

function window.find(hint, exact, among)
  if hint == nil then
    return
  elseif type(hint) ~= "number" and type(hint) ~= "string" then
    error("hint must be a number or string", 2)
  end
  return table.unpack(fnutils.ifilter(among or window.allWindows(), function(candidate)
    if type(hint) == "number" then
      return candidate:id() == hint
    elseif exact then
      return candidate:title() == hint
    end
    return candidate:title():lower():find(hint:lower())
  end))
end

function window.get(hint)
  return (window.find(hint, true))
end

window.windowForID = window.get

return setmetatable(window, {
  __call = function(_, ...)
    return window.find(...)
  end,
})
