"""The real agent CLIs, each with a scratch HOME, a dummy key and a scripted model."""

import json
import os
import subprocess

from support.model import Call, ScriptedModel
from support.needs import need_program


class AgentCli:
    name: str
    shell_tool: str
    shell_argument = "command"

    def __init__(self, home, repo):
        self.program = need_program(self.name)
        self.home, self.repo = home, repo

    def shell(self, command):
        return Call(self.shell_tool, {self.shell_argument: command})

    def session(self, prompt, *steps):
        """Run one session to its end, and return each request that the model received."""
        with ScriptedModel() as model:
            model.steps = list(steps)
            arguments, settings = self.prepare(model.url)
            env = {name: os.environ[name] for name in ("PATH", "HOME", "LESSONFLOW_HOME")} | settings
            command = [self.program, *arguments, prompt]
            done = subprocess.run(
                command, cwd=self.repo, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=300
            )
            model.shutdown()
        self.output = done.stdout + done.stderr
        assert done.returncode == 0, self.output
        assert not model.steps, self.output
        return model.requests

    def write(self, name, text):
        (self.home / name).parent.mkdir(exist_ok=True)
        (self.home / name).write_text(text)


class Claude(AgentCli):
    name, shell_tool = "claude", "Bash"
    allowed = "Bash,Read,Edit"

    def prepare(self, url):
        switches = ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY", "DISABLE_AUTOUPDATER")
        settings = dict.fromkeys(switches, "1") | {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "dummy"}
        return ["--allowedTools", self.allowed, "--permission-mode", "default", "-p"], settings


class Codex(AgentCli):
    name, shell_tool, shell_argument = "codex", "exec_command", "cmd"

    def prepare(self, url):
        self.write(
            ".codex/config.toml",
            f"""
            model = "gpt-5.5"
            model_provider = "scripted"
            check_for_update_on_startup = false
            analytics.enabled = false
            features = {{ plugins = false, apps = false }}
            model_providers.scripted = {{ name = "scripted", base_url = "{url}/v1", wire_api = "responses" }}
            projects.{json.dumps(str(self.repo))}.trust_level = "trusted"
            """,
        )
        # A person would trust our hooks at Codex's prompt, which a test cannot answer.
        return ["exec", "--dangerously-bypass-hook-trust", "-s", "danger-full-access"], {}


class Gemini(AgentCli):
    name, shell_tool = "gemini", "run_shell_command"

    def prepare(self, url):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        }
        self.write(".gemini/settings.json", json.dumps(settings))
        env = {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": "dummy", "GEMINI_CLI_TRUST_WORKSPACE": "true"}
        return ["-m", "gemini-2.5-pro", "--approval-mode", "yolo", "-p"], env
