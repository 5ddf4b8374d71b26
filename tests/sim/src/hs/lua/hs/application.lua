-- `hs.application`, with its loose ways of finding an app.

local ax = require("sim.ax")
local console = require("sim.console")
local fnutils = require("hs.fnutils")
local native = require("sim.native")
local objects = require("sim.objects")
local skin = require("sim.skin")

local MAX_WINDOWS = 100
local KINDS = { regular = 1, accessory = 0, background = -1 }

local Application = objects.Application
local method = skin.methods(Application)
local application = {}

for name, field in pairs({ name = "name", title = "name", bundleID = "bundle_id", path = "path", pid = "pid" }) do
  method(name, "", function(state)
    return state.app[field]
  end)
end

for name, attribute in pairs({ isFrontmost = "AXFrontmost", isHidden = "AXHidden" }) do
  method(name, "", function(state)
    return ax.read(state.ref, attribute) == true
  end)
end

for name, attribute in pairs({ focusedWindow = "AXFocusedWindow", mainWindow = "AXMainWindow" }) do
  method(name, "", function(state)
    return objects.window(ax.follow(state.ref, attribute))
  end)
end

for name, hidden in pairs({ hide = true, unhide = false }) do
  method(name, "", function(state, app)
    ax.write(state.ref, "AXHidden", hidden)
    return app:isHidden() == hidden
  end)
end

for name, force in pairs({ kill = false, kill9 = true }) do
  method(name, "", function(state)
    native.terminate(state.app.pid, force)
  end)
end

method("kind", "", function(state)
  return KINDS[state.app.kind]
end)

method("isRunning", "", function(state)
  return objects.applicationForPid(state.app.pid) ~= nil
end)

method("isUnresponsive", "", function(state)
  return not native.isResponsive(state.app.pid)
end)

method("setFrontmost", "boolean?", function(state)
  return native.activate(state.app.pid)
end)

method("allWindows", "", function(state)
  local ids = ax.call(native.valueSlice, state.ref, "AXWindows", MAX_WINDOWS)
  return fnutils.imap(ids or {}, function(id)
    return objects.window({ id = id })
  end)
end)

function Application:activate(allWindows)
  if self:isUnresponsive() then
    return false
  end
  local window = self:focusedWindow()
  if window then
    window:becomeMain()
  end
  return self:setFrontmost(not not allWindows)
end

function Application:visibleWindows()
  return fnutils.ifilter(self:isHidden() and {} or self:allWindows(), function(window)
    return not window:isMinimized()
  end)
end

function Application:findWindow(hint)
  return hs.window.find(hint, false, self:allWindows())
end

function Application:getWindow(title)
  return (hs.window.find(title, true, self:allWindows()))
end

function Application:__tostring()
  return skin.describe(self, self:name())
end

skin.compareBy(Application, function(state)
  return state.app.pid
end)

require("sim.menus").addTo(method)

application.runningApplications = skin.strict("", function()
  return fnutils.imap(native.workspace(), objects.application)
end)

application.frontmostApplication = skin.strict("", function()
  local _, frontmost = native.workspace()
  if not frontmost then
    console.error("Unable to fetch frontmost application")
  end
  return frontmost and objects.application(frontmost)
end)

application.applicationForPID = skin.strict("number", function(pid)
  return objects.applicationForPid(skin.wholeOrZero(pid))
end)

application.applicationsForBundleID = skin.strict("string", function(id)
  return fnutils.ifilter(application.runningApplications(), function(app)
    return app:bundleID() == id
  end)
end)

for name, byBundleId in pairs({ launchOrFocus = false, launchOrFocusByBundleID = true }) do
  application[name] = skin.strict("string", function(hint)
    return native.launch(skin.repair(hint), byBundleId)
  end)
end

local spotlightMentioned = false

---@param hint string
---@param exact boolean?
---@param literal boolean?
---@return any[]
local function findByName(hint, exact, literal)
  local apps = fnutils.ifilter(application.runningApplications(), function(app)
    if exact then
      return app:name() == hint
    end
    return app:name():lower():find(hint:lower(), 1, literal)
  end)
  if not spotlightMentioned then
    spotlightMentioned = true
    print("-- Some applications have alternate names which can also be checked if you enable Spotlight support.")
  end
  table.sort(apps, function(a, b)
    return a:kind() > b:kind()
  end)
  return apps
end

function application.find(hint, exact, literal)
  if hint == nil then
    return
  elseif type(hint) == "number" then
    return application.applicationForPID(hint)
  elseif type(hint) ~= "string" then
    error("hint must be a number or string", 2)
  end
  local found = application.applicationsForBundleID(hint)
  if #found == 0 then
    found = findByName(hint, exact, literal)
  end
  if #found == 0 and not exact then
    found = { hs.window.find(hint) }
    fnutils.concat(found, fnutils.imap(found, objects.Window.application))
  end
  return table.unpack(found)
end

function application.get(hint)
  return (application.find(hint, false, true))
end

function application.open(hint, wait, needsWindow)
  if not (application.launchOrFocus(hint) or application.launchOrFocusByBundleID(hint)) then
    return
  end
  local app
  for _ = 1, math.max(1, (wait or 0) * 10) do
    app = app or application.get(hint)
    if not wait or app and (not needsWindow or app:mainWindow()) then
      break
    end
    native.sleepMicros(100000)
  end
  return app
end

return setmetatable(application, {
  __call = function(_, ...)
    return application.find(...)
  end,
})
