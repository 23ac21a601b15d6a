"""`python -m support_desk`, as a colleague meets it: by the links that `invite` prints."""

import os
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import httpx
import pytest
from support.browser import offline_page
from support.postgres import postgres
from support.processes import eventually, free_port, is_up, running
from support.provider import provider

DESK = [sys.executable, "-m", "support_desk"]
PHONE = {"viewport": {"width": 390, "height": 740}, "is_mobile": True, "has_touch": True}
NGINX = """daemon off; pid nginx.pid; error_log stderr; events {{}}
http {{
  access_log off;
  upstream desks {{ server 127.0.0.1:{0}; server 127.0.0.1:{1}; }}
  server {{ listen 127.0.0.1:{2}; location /help/ {{ proxy_pass http://desks/; }} }}
}}"""


@pytest.fixture(autouse=True)
def environment(tmp_path, monkeypatch):
    with provider() as model:
        settings = {"DESK_MODEL": "openai:m", "OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": "-"}
        for name, value in (settings | {"DESK_DATA": str(tmp_path)}).items():
            monkeypatch.setenv(name, value)
        yield


@contextmanager
def replica(port):
    with running([*DESK, "--port", port], stdout=subprocess.PIPE) as process:
        assert b"The desk is at" in process.stdout.readline()
        yield process


def invite(*args):
    return subprocess.check_output([*DESK, "invite", *map(str, args)], text=True).strip()


@pytest.mark.processes
def test_by_default_nobody_gets_in_without_a_link():
    """These requests name 127.0.0.1 as their host, as all do that come through nginx."""
    with replica(port := free_port()):
        http = httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False)
        assert [http.get(path).status_code for path in ("/", "/api/demo")] == [404, 404]
        assert http.post("/front-desk", json={}).status_code == 401
        page, token = invite("customer", "ada", "--port", port).split("#")
        assert http.get(page).is_success
        http.headers["Authorization"] = f"Bearer {token}"
        assert http.get("/api/chat/").json()["customer"] == "ada"
        assert http.get("/api/staff/").status_code == 401


def refund_on_phones(customer_link, staff_link, meanwhile=lambda: None):
    with offline_page(**PHONE) as customer:
        staff = customer.context.browser.new_page(**PHONE)
        staff.set_default_timeout(120_000)
        staff.goto(f"{staff_link.partition('#')[0]}#{customer_link.partition('#')[2]}")
        staff.get_by_text("is not for this page").wait_for()
        staff.goto(staff_link)
        customer.goto(customer_link)
        for text in ("Track order 1005.", "Refund order 1002."):
            customer.get_by_label("Message").fill(text)
            customer.get_by_role("button", name="Send").tap()
        staff.locator(".card blockquote", has_text="Refund order 1002.").wait_for()
        meanwhile()
        staff.get_by_role("button", name="Approve").tap()
        customer.get_by_text("Receipt: Refunded $45.00 on order 1002.").wait_for()
        staff.get_by_text("Receipt: Refunded").wait_for()
        staff.get_by_role("button", name="Trace").first.tap()
        staff.locator("#trace", has_text="orders-mcp: track_order").wait_for()
        for page in (customer, staff):
            assert page.evaluate("document.documentElement.scrollWidth") == 390


@pytest.mark.browser
def test_a_customer_and_staff_each_have_their_own_page(monkeypatch):
    monkeypatch.setenv("DESK_PUBLIC_URL", f"http://127.0.0.1:{(port := free_port())}")
    with replica(port):
        refund_on_phones(invite("customer", "ada"), invite("staff", "Zoë"))


@pytest.mark.postgres
def test_the_pages_behind_nginx_on_two_replicas_of_which_one_is_killed(tmp_path, monkeypatch):
    ports = [free_port() for _ in range(3)]
    (tmp_path / "nginx.conf").write_text(NGINX.format(*ports))
    nginx = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    monkeypatch.setenv("DESK_PUBLIC_URL", url := f"http://127.0.0.1:{ports[2]}/help")
    with ExitStack() as stack:
        monkeypatch.setenv("DESK_DATABASE", stack.enter_context(postgres()))
        first, _ = (stack.enter_context(replica(port)) for port in ports[:2])
        stack.enter_context(running([nginx, "-p", tmp_path, "-c", "nginx.conf"]))
        assert eventually(lambda: is_up(f"{url}/health"))
        assert httpx.get(f"{url}/api/demo", trust_env=False).status_code == 404
        refund_on_phones(invite("customer", "ada"), invite("staff", "Zoë"), first.kill)
