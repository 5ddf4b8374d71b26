-- The request being served: its deadline, what it has located, and how a primitive fails.

local timer = require("hs.timer")

---@class Call
---@field dispatched boolean Whether the current primitive may have reached the desktop.
---@field found Found[] What each `locate` found.
---@field is_trusted boolean? Asked once in a request, since Hammerspoon logs each question.
---@field has_posted boolean? Whether the request has posted an event.
---@field avoided Way?
local call = { dispatched = false, found = {} }

local FAILURE = {}
local deadline, work_deadline = 0.0, 0.0

---Seconds on a clock that never jumps.
---@return number
function call.clock()
  return timer.absoluteTime() / 1e9
end

---@return integer
function call.unix_ms()
  return math.floor(timer.secondsSinceEpoch() * 1000)
end

---@param request Request
function call.begin(request)
  deadline = call.clock() + request.deadline_ms / 1000 - timer.secondsSinceEpoch()
  work_deadline = deadline - request.reserve_ms / 1000
  call.found, call.is_trusted, call.has_posted, call.avoided = {}, nil, nil, nil
end

---@return number seconds
function call.time_left()
  return deadline - call.clock()
end

---The time for walks and AX calls, which leaves some for the reply.
---@return number seconds
---@return number reserve
function call.work_left()
  return work_deadline - call.clock(), deadline - work_deadline
end

---Ends the primitive, and with it the request.
---@param kind FailureKind
---@param message string
---@param hint string?
function call.fail(kind, message, hint)
  error(setmetatable({ kind = kind, message = message, hint = hint }, FAILURE))
end

---@param raised any What `pcall` caught.
---@return Failure? failure Nil unless `fail` raised it.
function call.failure(raised)
  return getmetatable(raised) == FAILURE and raised or nil
end

---Runs some work and hands back its failure. Any other error goes on up.
---@param work function
---@param ... any
---@return Failure?
function call.attempt(work, ...)
  local ok, raised = pcall(work, ...)
  if ok then
    return nil
  end
  return call.failure(raised) or error(raised, 0)
end

---Asks Hammerspoon for something that may not work on this Mac. That costs only this answer.
---@param ask function
---@param ... any
---@return any
function call.probe(ask, ...)
  local ok, answer = pcall(ask, ...)
  if not ok and call.failure(answer) then
    error(answer, 0)
  elseif ok then
    return answer
  end
end

---@param op { way: Way }
function call.avoid(op)
  call.avoided = op.way
end

function call.time_out()
  call.fail("timeout", "the deadline passed")
end

function call.require_time()
  if call.time_left() <= 0 then
    call.time_out()
  end
end

function call.require_work_time()
  if call.work_left() <= 0 then
    call.time_out()
  end
end

---Goes right before whatever reaches the desktop.
function call.dispatch()
  call.require_time()
  call.dispatched = true
end

---Blocks all of Hammerspoon, so never beyond the time for work.
---@param seconds number
function call.pause(seconds)
  local microseconds = math.floor(math.min(seconds, (call.work_left()), 3600) * 1e6)
  if microseconds > 0 then
    timer.usleep(microseconds)
  end
end

return call
