std = "lua54"
max_line_length = 120
exclude_files = { "target/**" }

-- The modules share one Lua state with the user's config: they set no global, never print, and reach
-- extensions through `require`, since touching `hs.<name>` prints.
files["lua"] = {
  not_globals = { "print", "io", "os" },
  read_globals = { hs = { fields = { "accessibilityState", "screenRecordingState", "getObjectMetatable" } } },
}
files["lua"].read_globals.hs.fields.processInfo = { other_fields = true }
files["lua/types"] = { globals = { "hs" }, ignore = { "221" } }

-- The simulator's Lua plays the app, which defines `hs` and replaces parts of the standard library.
files["tests/sim/src/hs/lua"] = { read_globals = { "hs" } }
files["tests/sim/src/hs/lua/sim/stdlib.lua"] = { globals = { "io", "os", "package" } }
files["tests/sim/src/hs/lua/sim/native.lua"] = { ignore = { "221" } }

-- The simulator is Hammerspoon: it defines `hs` and replaces what in the standard library reaches the host.
files["tests/sim/src/hs/lua"] = { globals = { "hs", "ls", "coroutine", "io", "os", "package" } }
files["tests/sim/src/hs/lua/sim/native.lua"] = { ignore = { "221" } }
