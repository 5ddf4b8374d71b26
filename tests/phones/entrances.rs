//! Scenarios, the policy, the log, MCP and the self-checks on a phone.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use super::{Rig, on_phones, ref_of};
use crate::harness::{assert_has, assert_holds, assert_says, column, json};

on_phones! { [adb, xctest, ax]
    fn a_logged_job_runs_again_as_a_scenario(backend) {
        let rig = Rig::new(backend, "account");
        let camera = ref_of(&rig.text("snapshot -i"), "Camera");
        rig.text(&format!("click {camera}"));
        rig.text("dialog accept");
        rig.text("log export --scenario job.json");
        rig.sim.phone().shown = "account".into();
        rig.text("scenario run --file job.json");
        assert_eq!(rig.reached(), ["click Camera", "click Allow", "click Camera", "click Allow"]);
    }

    fn the_policy_holds(backend) {
        let rig = Rig::new(backend, "account");
        std::fs::write(rig.path("p.json"), json!({"apps": {"deny": ["com.example.system"]}, "labels": {"deny": ["Options"]}}).to_string()).unwrap();
        for line in ["click Options", "input click --x 100 --y 120", "apps launch com.example.system", "apps quit com.example.system"] {
            assert_eq!(rig.error(&format!("--policy p.json {line}"))["code"], "POLICY_DENIED", "{line}");
        }
        assert!(!rig.text("--policy p.json click Camera").contains("use the camera"));
        for line in ["snapshot", "dialog accept", "screenshot --path s.png"] {
            assert_eq!(rig.error(&format!("--policy p.json {line}"))["code"], "POLICY_DENIED", "{line}");
        }
        assert_eq!(rig.reached(), ["click Camera"]);
    }

    fn an_mcp_server_serves_its_phone(backend) {
        let rig = Rig::new(backend, "account");
        let mut server = rig.command_line(&format!("{} mcp", rig.flags)).stdin(Stdio::piped()).spawn().unwrap();
        let mut stdin = server.stdin.take().unwrap();
        let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
        writeln!(stdin, "{}", json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello})).unwrap();
        lines.next();
        writeln!(stdin, "{}", json!({"jsonrpc": "2.0", "method": "notifications/initialized"})).unwrap();
        let click = json!({"name": "click", "arguments": {"what": "Camera"}});
        writeln!(stdin, "{}", json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": click})).unwrap();
        assert_says(&lines.next().unwrap().unwrap(), "use the camera");
        drop(stdin);
        assert!(server.wait().unwrap().success());
    }

    fn preflight_and_selftest_only_look(backend) {
        let rig = Rig::new(backend, "account");
        assert_has(&rig.result("preflight"), json!({"status": "ready"}));
        assert_eq!(column(&rig.result("selftest")["checks"], "status"), json!(["pass", "pass", "pass", "skip"]));
        assert_holds(rig.mac.run("devices list").text(), &[&format!("\t{backend}\t"), "mac\t"]);
        assert_eq!(rig.reached(), [""; 0]);
    }
}
