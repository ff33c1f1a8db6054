"""The loop on pages we did not write. Answers are scripted: see label_picker.py."""
import json
import unittest

import browser_apps as apps
from browser_case import BrowserCase
from label_picker import Do, Picker, click, httpbin_form


class OthersPages(BrowserCase):
    @unittest.skipUnless(apps.has_httpbin(), "needs Debian's python3-httpbin")
    def test_httpbin_form_in_at_most_six_requests(self):
        with apps.httpbin() as url:
            result = self.do(httpbin_form(), url + "/forms/post", "first=Ada", "last=O'Hare")
            echo = self.command("browse", "read", "--space", "1")
        self.assert_status(result, "done")
        self.assertLessEqual(result["requests"], 6)
        self.assertEqual(json.loads(echo["text"])["form"], {"firstname": "Ada", "lastname": "O'Hare"})

    @unittest.skipUnless(apps.TODOMVC.is_dir(), "needs todomvc in JEV_AUTOPILOT_NODE_MODULES")
    def test_todomvc_add_complete_and_delete(self):
        field = '"What needs to be done'
        plan = [Do("type", field, "first"), Do("enter", field), Do("type", field, "second"),
                Do("enter", field), Do("type", field, "third"), Do("enter", field),
                Do("click", 'checkbox "Walk the dog"'), Do("hover", 'checkbox "Pay rent"'),
                Do("click", 'button ".*Pay rent'), click("Active")]
        script = Picker(plan, "#/active", dict.fromkeys(("first", "second", "third"), field))
        with apps.todomvc() as url:
            for app in "vanillajs", "react", "angularjs", "backbone":
                with self.subTest(app):
                    result = self.do(script, f"{url}/{app}/", "first=Buy milk", "third=Pay rent",
                                     "second=Walk the dog", "--allow-irreversible")
                    self.assert_status(result, "done")
                    page = self.command("browse", "read", "--space", "1")["text"]
                    self.assertRegex(page, r"(?s)Buy milk.*1 item left")
                    self.assertNotRegex(page, "Walk the dog|Pay rent")

    @unittest.skipUnless(apps.GITEA, "needs gitea on PATH")
    def test_gitea_sign_in_and_file_an_issue(self):
        plan = [Do("click", 'link "Sign In"'), Do("type", '"Username', "user"),
                Do("click", 'button "Sign In"'), Do("click", 'link "Issues(?!" in "Navigation)'),
                click("New Issue"), Do("type", 'textbox "Title"', "title"), click("Create Issue")]
        fields = {"user": '"Username', "password": '"Password', "title": 'textbox "Title"',
                  "body": "Leave a comment"}
        with apps.gitea() as (url, token):
            result = self.do(Picker(plan, r"issues/1\b", fields), url + "/ada/mugs", "user=ada",
                             "password=" + apps.GITEA_PASSWORD, "title=The handle is loose",
                             "body=It came off.\nTwice.")
            issues = apps.gitea_api(url + "/api/v1/repos/ada/mugs/issues", token)
        self.assert_status(result, "done")
        self.assertEqual([(issue["title"], issue["body"].splitlines()) for issue in issues],
                         [("The handle is loose", ["It came off.", "Twice."])])
        self.assertNotIn(apps.GITEA_PASSWORD, json.dumps(self.jev.requests))
