-- The Hammerspoon console, and the ways in which the app writes to it.

local native = require("sim.native")

local console = {}

--- Values as `print` and the `hs` command show them.
---@param ... any
---@return string
function console.join(...)
  local values = table.pack(...)
  for index = 1, values.n do
    values[index] = tostring(values[index])
  end
  return table.concat(values, "\t")
end

--- Stands for LuaSkin's logger, which in 1.1.0 takes its text for a format string.
---@param text string
function console.format(text)
  if text:find("%", 1, true) then
    local options = native.options()
    if options.percent_crashes and options.version == "1.1.0" then
      native.log("crashed while logging: " .. text)
      native.quit()
    end
  end
end

--- Logs an error from native code. It never raises.
---@param text string
function console.error(text)
  console.format(text)
  pcall(print, "ERROR:   LuaSkin: " .. text)
end

--- Logs a warning from a Lua module. It goes through `print`, so a dead client makes it raise.
---@param module string
---@param text string
function console.warn(module, text)
  print(("%s ** Warning: %s: %s"):format(os.date("%H:%M:%S"), module, text))
end

--- Runs a callback from the run loop, where an error is only logged.
---@param source string
---@param callback function
---@param ... any
---@return boolean
function console.protect(source, callback, ...)
  local ok, problem = pcall(callback, ...)
  if not ok then
    console.error(source .. " callback error: " .. tostring(problem))
  end
  return ok
end

return console
