-- Makes `hs.application` and `hs.window` objects, which each of those modules and `hs.axuielement` hand out.

local ax = require("sim.ax")
local console = require("sim.console")
local native = require("sim.native")
local skin = require("sim.skin")

local objects = { Application = skin.class("hs.application"), Window = skin.class("hs.window") }

---@param app sim.App
---@return any
function objects.application(app)
  return skin.new(objects.Application, { app = app, ref = { id = native.applicationElement(app.pid) } })
end

---@param pid integer
---@return any
function objects.applicationForPid(pid)
  local app = native.runningApp(pid)
  if not app then
    console.error("Unable to fetch NSRunningApplication for pid: " .. pid)
    return nil
  end
  return objects.application(app)
end

--- Costs one call, for the window's id.
---@param ref sim.Ref?
---@return any
function objects.window(ref)
  if not ref then
    return nil
  end
  -- A window is of no use without the methods that its module adds.
  require("hs.window")
  return skin.new(objects.Window, { ref = ref, id = ax.call(native.windowId, ref) or 0, pid = native.pidOf(ref.id) })
end

return objects
