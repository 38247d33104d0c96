import pytest

from tools.browser import browsing, serving


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("coursework")) as server:
        yield server


@pytest.fixture
def page(lab):
    """Also fails the test if the page asks for anything from another host."""
    outside = []
    with browsing() as page:
        page.on("request", lambda request: outside.append(request.url))
        yield page
        for kernel in page.request.get(f"{lab.url}/api/sessions?token={lab.token}").json():
            page.request.delete(f"{lab.url}/api/sessions/{kernel['id']}?token={lab.token}")
    assert not [url for url in outside if not url.startswith((lab.url, "data:", "blob:"))]
