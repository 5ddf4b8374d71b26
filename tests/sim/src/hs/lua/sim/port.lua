-- The app's side of `hs`: it registers clients, runs their chunks and sends them what is printed.

local console = require("sim.console")
local native = require("sim.native")
local runLoop = require("sim.run_loop")
local unmodelled = require("sim.unmodelled")

local port = {}

local MAX_NESTED = 5
local SWEEP_SECONDS = 60

---@class sim.Client
---@field id integer
---@field cli table What its chunks see as `_cli`.
---@field environment table
---@field printing boolean Stays set if a send raises.

---@type table<integer, sim.Client>
local clients = {}
local nested = 0

---@param client sim.Client
---@param text string
---@param isError boolean
local function send(client, text, isError)
  if not native.write(client.id, text, isError) then
    error("ipc port is no longer valid (early)", 0)
  end
  runLoop.turn()
end

--- The global `print`, which reaches every client that is not quiet, dead or alive.
---@param ... any
local function broadcast(...)
  local line, listeners = console.join(...), {}
  native.log(line)
  for _, client in pairs(clients) do
    listeners[#listeners + 1] = not client.cli.quietMode and client or nil
  end
  for _, client in ipairs(listeners) do
    if not client.printing then
      client.printing = true
      send(client, line .. "\n", false)
      client.printing = false
    else
      native.log(("Instance of [%d] already recursing, refusing request."):format(client.id))
      -- The warning is itself printed, and meets the same client again.
      error("stack overflow", 0)
    end
  end
end

---@param argv string[]
---@return table
local function describe(argv)
  local cli = { _args = argv, args = argv, quietMode = false, console = "none" }
  for index, argument in ipairs(argv) do
    if index > 1 and (argument == "--" or argument:find("^~") or argument:find("^%.?/")) then
      cli.args = table.move(argv, index, #argv, 1, {})
      break
    end
    cli.quietMode = cli.quietMode or argument == "-q"
  end
  cli.remote = unmodelled.trap("_cli.remote")
  return cli
end

---@param code string
---@param environment table
---@return function?, string?
local function compile(code, environment)
  local preparser = rawget(hs, "_consoleInputPreparser")
  if type(preparser) == "function" then
    local ok, rewritten = pcall(preparser, code)
    code = ok and rewritten or code
  end
  local chunk = load("return " .. code, nil, "bt", environment)
  if chunk then
    return chunk
  end
  return load(code, nil, "bt", environment)
end

---@param code string
---@param environment table
---@return boolean ok
---@return string text Its results, or its error.
local function evaluate(code, environment)
  native.beginChunk()
  local chunk, problem = compile(code, environment)
  local results = chunk and table.pack(pcall(chunk)) or { false, problem, n = 2 }
  return results[1], console.join(table.unpack(results, 2, results.n))
end

---@type table<string, fun(id: integer, body: string): string?>
local handlers = {}

function handlers.Handshake()
  return "version:2.0a"
end

function handlers.Register(id, body)
  local client = { id = id, cli = describe((native.decodeJson(body))), printing = false }
  local function print(...)
    if not client.cli.quietMode then
      send(client, console.join(...) .. "\n", false)
    end
  end
  client.environment = setmetatable({ _cli = client.cli, print = print }, { __index = _G, __newindex = _G })
  clients[id] = client
end

function handlers.Unregister(id)
  clients[id] = nil
end

function handlers.Command(id, code)
  local client = clients[id]
  local ok, text = evaluate(code, client.environment)
  if not native.isClosed() then
    send(client, text == "" and text or text .. "\n", not ok)
  end
  return ok and "ok" or "error"
end

function handlers.Legacy(_, code)
  local printed, original = {}, _G.print
  function _G.print(...)
    original(...)
    printed[#printed + 1] = console.join(...) .. "\n"
  end
  local _, text = evaluate(code, _G)
  _G.print = original
  return table.concat(printed) .. text
end

---@param message sim.Message
function port.serve(message)
  local ok, answer = true, nil
  if nested >= MAX_NESTED then
    native.log("hs.ipc callback is being called recursively")
  else
    nested = nested + 1
    ok, answer = pcall(handlers[message.kind], message.client, message.body)
    nested = nested - 1
  end
  if not ok then
    console.error("hs.ipc:callback - error during callback for Hammerspoon: " .. tostring(answer))
  end
  native.reply(message.client, message.sequence, ok and answer or "")
end

--- What `require("hs.ipc")` does in the user's config.
function port.open()
  _G.print = broadcast
  local function sweep()
    for id in pairs(clients) do
      clients[id] = native.isAlive(id) and clients[id] or nil
    end
  end
  runLoop.schedule({ due = 0, interval = SWEEP_SECONDS, callback = sweep }, SWEEP_SECONDS)
end

return port
