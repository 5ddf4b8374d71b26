-- The app's main run loop. Timers, notifications and messages are served only when it turns.

local console = require("sim.console")
local native = require("sim.native")

local runLoop = {}

--- How often the desktop is asked for news while something watches it, in seconds.
local POLL = 0.01
local IDLE = 60

---@class sim.Timer
---@field due number
---@field interval number? Absent if it fires once.
---@field callback function
---@field survivesErrors boolean?

---@type table<sim.Timer, true>
local timers = {}
---@type table<any, function> Called on every turn.
runLoop.sources = {}
---@type function[] Called on every turn too, but no reason to turn.
runLoop.refreshers = { native.refreshWorkspace }

local collectionOwed = false
---@type fun(message: sim.Message)
local serve

---@return number
function runLoop.now()
  return native.uptimeNanos() / 1e9
end

--- Call before any callback. On a Mac an unreferenced timer or observer dies at some point; here, before it fires.
function runLoop.collect()
  if collectionOwed and native.options().eager_collection then
    collectionOwed = false
    collectgarbage()
  end
end

---@param timer sim.Timer
---@param delay number? Absent to stop it.
function runLoop.schedule(timer, delay)
  timer.due = runLoop.now() + (delay or 0)
  timers[timer] = delay and true or nil
end

---@param timer sim.Timer
---@return boolean
function runLoop.isScheduled(timer)
  return timers[timer] == true
end

--- Runs a callback once, whether or not anything refers to it.
---@param delay number
---@param callback function
function runLoop.later(delay, callback)
  runLoop.schedule({ due = 0, callback = callback }, delay)
end

---@param timer sim.Timer
function runLoop.fire(timer)
  runLoop.schedule(timer, timer.interval)
  if not console.protect("hs.timer", timer.callback) and not timer.survivesErrors then
    runLoop.schedule(timer, nil)
  end
end

local function fireTimers()
  local due, now = {}, runLoop.now()
  for timer in pairs(timers) do
    due[#due + 1] = timer.due <= now and timer or nil
  end
  table.sort(due, function(a, b)
    return a.due < b.due
  end)
  for _, timer in ipairs(due) do
    runLoop.collect()
    if timers[timer] and timer.due <= now then
      runLoop.fire(timer)
    end
  end
end

local function serveCallbacks()
  for _, refresh in ipairs(runLoop.refreshers) do
    refresh()
  end
  local polls = {}
  for _, poll in pairs(runLoop.sources) do
    polls[#polls + 1] = poll
  end
  for _, poll in ipairs(polls) do
    poll()
  end
  fireTimers()
end

--- Serves all that is waiting. Sending to a client does this too, in the middle of a chunk.
function runLoop.turn()
  repeat
    local message = native.takeMessage()
    serveCallbacks()
    if message then
      collectionOwed = true
      serve(message)
      collectionOwed = true
    end
  until not message
end

---@param handler fun(message: sim.Message)
function runLoop.run(handler)
  serve = handler
  while not native.isClosed() do
    runLoop.turn()
    local wait, now = next(runLoop.sources) and POLL or IDLE, runLoop.now()
    for timer in pairs(timers) do
      wait = math.min(wait, timer.due - now)
    end
    native.waitForMessage(wait)
  end
end

return runLoop
