-- Sets up the global `hs`, runs the user's config, then serves until the app reloads or quits.

local breakage = require("sim.breakage")
local console = require("sim.console")
local native = require("sim.native")
local runLoop = require("sim.run_loop")
local skin = require("sim.skin")
local stdlib = require("sim.stdlib")
local unmodelled = require("sim.unmodelled")

local main = {}

local PID = 777

---@param granted boolean
---@param prompt boolean?
---@param permission string
---@return boolean
local function askUnless(granted, prompt, permission)
  if prompt and not granted then
    native.prompt(permission .. " permission for Hammerspoon")
  end
  return granted
end

--- The app only guesses, from whether it can see the name of any window.
---@return boolean
local function seesWindowNames()
  for _, window in ipairs(native.windowList()) do
    if window.kCGWindowName then
      return true
    end
  end
  return false
end

---@return table
local function core()
  local bundle = "/Applications/Hammerspoon.app"
  local hs = {
    configdir = stdlib.configDirectory,
    processInfo = {
      version = native.options().version,
      processID = PID,
      bundleID = "org.hammerspoon.Hammerspoon",
      bundlePath = bundle,
      executablePath = bundle .. "/Contents/MacOS/Hammerspoon",
      resourcePath = bundle .. "/Contents/Resources",
    },
    reload = function()
      native.reload()
    end,
    accessibilityState = function(prompt)
      native.writeSystemLog()
      return askUnless(native.machine().hammerspoon.accessibility, prompt, "Accessibility")
    end,
    screenRecordingState = skin.strict("boolean?", function(prompt)
      askUnless(native.machine().hammerspoon.screen_recording, prompt, "Screen Recording")
      return seesWindowNames()
    end),
    getObjectMetatable = skin.strict("string", function(name)
      return skin.classes[name]
    end),
    printf = function(format, ...)
      print(format:format(...))
    end,
  }
  return setmetatable(unmodelled.fill(breakage.watch(hs, "hs."), "hs."), {
    __index = function(_, key)
      if type(key) == "string" and key:find("^[%w_]+$") and unmodelled.isExtension("hs." .. key) then
        print("-- Loading extension: " .. key)
        hs[key] = require("hs." .. key)
        return hs[key]
      end
    end,
  })
end

function main.run()
  stdlib.confine()
  _G.hs = core()
  local plainRequire = _G.require
  function _G.require(name)
    native.writeSystemLog()
    return (plainRequire(name))
  end
  native.refreshWorkspace()
  local port = require("sim.port")
  port.open()
  local config, problem = load(native.options().config, "@" .. stdlib.configDirectory .. "/init.lua")
  console.protect("init.lua", config or error, problem)
  runLoop.run(port.serve)
end

return main
