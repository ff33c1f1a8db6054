"""The loop, and `look` and `act`, on pages we did not write. Answers are scripted: see label_picker.py."""
import json
import unittest

import browser_apps as apps
from browser_case import BrowserCase, WheelCase
from label_picker import Do, Picker, click, httpbin_form


class OthersPages(BrowserCase):
    @unittest.skipUnless(apps.debian_has("httpbin"), "needs Debian's python3-httpbin")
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


@unittest.skipUnless(apps.debian_has("django"), "needs Debian's python3-django")
class DjangoAdmin(WheelCase):
    def test_edit_delete_and_add_users_with_no_key(self):
        with apps.django_admin() as (self.url, self.users):
            self.browse("look", "--url", self.url + "/admin/auth/user/")
            self.act("type", '"Username', "user=ada")
            self.act("type", '"Password', "password=" + apps.DJANGO_PASSWORD)
            self.act("click", 'button "Log in"')
            self.saving_does_not_ask_and_deleting_does()
            self.a_flow_adds_a_user_and_stops_at_the_login_page()

    def saving_does_not_ask_and_deleting_does(self):
        self.row('link "Yes" in "By staff status"')
        self.assertRegex(self.browse("read")["text"], r"\n\[ \]\tcarol <.*>\t+False\n")
        self.act("click", 'link "carol"')
        self.act("type", '"First name', "first=Carol")
        self.act("click", 'button "Save"')
        self.assertEqual(self.users(), {"ada": "", "carol": "Carol"})

        self.act("click", "checkbox .*carol")
        self.act("select", 'select "Action', "action=Delete selected users")
        self.act("click", '"Go"', "--confirm", self.act("click", '"Go"', status="needs_confirmation")["pending"])
        pending = self.act("click", "Yes, I", status="needs_confirmation")["pending"]
        self.assertIn("carol", self.users())
        self.act("click", "Yes, I", "--confirm", pending)
        self.assertEqual(list(self.users()), ["ada"])

    def a_flow_adds_a_user_and_stops_at_the_login_page(self):
        self.browse("look", "--url", self.url + "/admin/auth/user/add/")
        self.act("type", '"Username', "name=dave")
        self.act("type", '"Password:', "password=blue kettle 7")
        self.act("type", '"Password confirmation', "password=blue kettle 7")
        self.act("click", 'button "Save"')
        self.command("site", "learn", self.url, "--flow", "add")
        run = "site", "run", self.url, "add", "password=green lamp 8"
        self.assert_status(self.command(*run, "name=erin", "--space", "1"), "likely_done")
        logged_out = self.command(*run, "name=fred")
        self.assertEqual((logged_out["status"], logged_out["actions"]), ("needs_login", []))
        self.assertEqual(set(self.users()), {"ada", "dave", "erin"})
