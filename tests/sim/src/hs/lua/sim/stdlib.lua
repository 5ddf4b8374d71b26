-- Makes Lua's standard library behave as inside the app, which shares no directory, variable or stream with `hs`.

local console = require("sim.console")
local native = require("sim.native")
local runLoop = require("sim.run_loop")
local unmodelled = require("sim.unmodelled")

local HOME = "/Users/sim"
local VARIABLES = { HOME = HOME, USER = "sim", PATH = "/usr/bin:/bin:/usr/sbin:/sbin", TMPDIR = "/tmp/" }

local stdlib = { configDirectory = HOME .. "/.hammerspoon" }

---@param path any
---@return any
local function absolute(path)
  if type(path) == "string" and not path:find("^/") then
    return stdlib.configDirectory .. "/" .. path
  end
  return path
end

local function confineFiles()
  local input, output = assert(io.open("/dev/null")), assert(io.open("/dev/null", "w"))
  io.stdin, io.stdout, io.stderr = io.input(input), io.output(output), output
  local takingPaths = {
    [io] = { "open", "lines", "input", "output" },
    [os] = { "remove" },
    [_G] = { "dofile", "loadfile" },
  }
  for library, names in pairs(takingPaths) do
    for _, name in ipairs(names) do
      local original = library[name]
      library[name] = function(path, ...)
        return original(absolute(path or library == _G and "/dev/null" or nil), ...)
      end
    end
  end
  local rename = os.rename
  function os.rename(from, to)
    return rename(absolute(from), absolute(to))
  end
  package.path = ("%s/?.lua;%s/?/init.lua"):format(stdlib.configDirectory, stdlib.configDirectory)
  package.cpath = ""
end

--- Hammerspoon's addition: pauses a coroutine until the run loop has turned.
---@param delay number?
local function applicationYield(delay)
  local thread, isMain = coroutine.running()
  if isMain then
    error("attempt to yield from outside a coroutine", 2)
  end
  runLoop.later(delay or 0, function()
    assert(coroutine.resume(thread))
  end)
  coroutine.yield()
end

function stdlib.confine()
  confineFiles()
  os.exit = native.quit
  os.execute, io.popen = unmodelled.trap("os.execute"), unmodelled.trap("io.popen")
  os.setlocale, package.loadlib = unmodelled.trap("os.setlocale"), unmodelled.trap("package.loadlib")
  function os.getenv(name)
    return VARIABLES[name]
  end
  function _G.print(...)
    native.log(console.join(...))
  end
  rawset(coroutine, "applicationYield", applicationYield)
end

return stdlib
