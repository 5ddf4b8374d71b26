-- `hs.timer`. A timer fires only from the run loop, and stops when it is collected.

local native = require("sim.native")
local runLoop = require("sim.run_loop")
local skin = require("sim.skin")

local SHORTEST_INTERVAL = 0.00001

local Timer = skin.class("hs.timer")
local method = skin.methods(Timer)
local timer = {}

method("start", "", function(state, self)
  if not runLoop.isScheduled(state) then
    runLoop.schedule(state, state.delay)
  end
  return self
end)

method("stop", "", function(state, self)
  runLoop.schedule(state, nil)
  return self
end)

method("setNextTrigger", "number", function(state, self, seconds)
  runLoop.schedule(state, seconds)
  return self
end)

method("fire", "", function(state, self)
  runLoop.fire(state)
  return self
end)

method("nextTrigger", "", function(state)
  return state.due - runLoop.now()
end)

method("running", "", runLoop.isScheduled)
Timer.__gc = Timer.stop

timer.new = skin.strict("number function boolean|nil?", function(seconds, callback, survivesErrors)
  local interval = seconds > 0 and math.max(seconds, SHORTEST_INTERVAL) or nil
  local state = { due = 0, delay = seconds, interval = interval, callback = callback, survivesErrors = survivesErrors }
  return skin.new(Timer, state)
end)

timer.doAfter = skin.strict("number function", function(seconds, callback)
  return skin.new(Timer, { due = 0, delay = seconds, callback = callback }):start()
end)

function timer.doEvery(seconds, callback)
  return timer.new(seconds, callback):start()
end

function timer.waitUntil(holds, action, seconds)
  local waiting
  waiting = timer.doEvery(seconds or 1, function()
    if holds() then
      action(waiting:stop())
    end
  end)
  return waiting
end

timer.usleep = skin.strict("number", function(micros)
  -- The argument becomes an unsigned 32-bit integer.
  native.sleepMicros(skin.wholeOrZero(micros) & 0xFFFFFFFF)
end)

timer.secondsSinceEpoch = skin.strict("", native.epochSeconds)

function timer.absoluteTime()
  return native.uptimeNanos()
end

return timer
