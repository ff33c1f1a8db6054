"""Widgets that others wrote, from npm, in real Chromium. The loop's answers are scripted."""
import unittest

from browser_case import WheelCase
from browser_sites import SAY
from label_picker import Do, Picker, click
from paths import NODE_MODULES

JQUERY = "jquery/dist/jquery.min.js"
FILES = {
    "select2": [JQUERY, "select2/dist/js/select2.min.js", "select2/dist/css/select2.min.css"],
    "jquery-ui": [JQUERY, "jquery-ui-dist/jquery-ui.min.js", "jquery-ui-dist/jquery-ui.min.css"],
    "sortable": ["sortablejs/Sortable.min.js"],
    "codemirror": ["codemirror/lib/codemirror.js", "codemirror/lib/codemirror.css"],
    "bootstrap": ["bootstrap/dist/js/bootstrap.bundle.min.js", "bootstrap/dist/css/bootstrap.min.css"],
    "tabulator": ["tabulator-tables/dist/js/tabulator.min.js", "tabulator-tables/dist/css/tabulator.min.css"],
    "react": ["react/umd/react.production.min.js", "react-dom/umd/react-dom.production.min.js"],
}
LIST = "<style>li { padding: 8px }</style><ul id=list><li>A<li>B<li>C<li>D</ul>"


def page(widget, body, script=""):
    head = "".join(f'<script src="/npm/{file}"></script>' if file.endswith(".js") else
                   f'<link rel=stylesheet href="/npm/{file}">' for file in FILES[widget])
    return f"{head}{body}<script>{script}</script>"


@unittest.skipUnless(all((NODE_MODULES / file).exists() for files in FILES.values() for file in files),
                     "needs the widgets that .ci/packages installs in JEV_AUTOPILOT_NODE_MODULES")
class Widgets(WheelCase):
    def follow(self, html, plan, *values):
        self.use_key()
        result = self.do_on(SAY + html, Picker(plan, scores={"done": 0}), *values, "--max", str(len(plan)))
        self.assertEqual([step.get("performed", True) for step in result["actions"]], [True] * len(plan), result)

    def test_select2(self):
        self.look(page("select2", '<label for=s>Colour</label><select id=s style="width: 200px" onchange="say(value)">'
                       "<option>Red<option>Navy<option>Teal</select>", "$('select').select2()"))
        self.assertEqual(self.names(), ['combobox "Red" in "Colour"'])
        self.act("click", "combobox")
        self.act("type", "searchbox", "colour=na")
        self.act("click", 'option "Navy"')
        self.assertEqual(self.said(), ["Navy"])

    def test_jquery_ui_date_picker_slider_tabs_and_autocomplete(self):
        html = page("jquery-ui", """<input id=day aria-label=Day><p><button onclick="say([day.value,
            $(level).slider('value'), $(tabs).tabs('option', 'active'), city.value]); remove()">Tell</button></p>
            <div id=level></div><input id=city aria-label=City>
            <div id=tabs><ul><li><a href=#a>One</a><li><a href=#b>Two</a></ul><p id=a>1<p id=b>2</div>""",
                    """$(day).datepicker({defaultDate: '01/01/2027'}); $(level).slider(); $(tabs).tabs();
                    $(city).autocomplete({source: ['Oslo', 'Osaka']})""")
        self.follow(html, [*[Do("key", '"ui-slider-handle', then="ArrowRight")] * 3, click("Two"),
                           Do("type", '"City"', "city"), click("Osaka"), click("Day"), click("14"), click("Tell")],
                    "city=Os")
        self.assertEqual(self.said(), ["01/14/2027,3,1,Osaka"])

    def test_sortable_lists_both_ways(self):
        row = LIST + "<style>li { float: left; width: 90px; list-style: none }</style>"
        blocks = "<div id=list><div>A</div><div>B</div><div>C</div><div>D</div></div>"
        for widget, items, script in [("jquery-ui", LIST, "$(list).sortable()"),
                                      ("jquery-ui", row, "$(list).sortable()"),
                                      ("sortable", LIST, "new Sortable(list, {animation: 150})"),
                                      ("sortable", blocks, "new Sortable(list)"),
                                      ("sortable", LIST, "new Sortable(list, {forceFallback: true})")]:
            with self.subTest(script=script, items=items):
                self.look(page(widget, items, script))
                for moved, place, order in ("A", "C", "BCAD"), ("D", "B", "DBCA"), ("C", "A", "DBAC"):
                    result = self.act("drag", f'"{moved}"', "--to", self.index(f'"{place}"'))
                    self.assertEqual(result["text"].replace("\n", ""), order)

    def test_codemirror(self):
        self.look(page("codemirror", '<div id=host></div>'
                       '<button onclick="say(encodeURIComponent(editor.getValue()))">Tell</button>',
                       "editor = CodeMirror(host, {value: 'old\\ntext', lineNumbers: true})"))
        self.assertEqual([name.split()[0] for name in self.names()], ["textbox", "button"])
        self.act("type", "textbox", "code=f(1);\ng(2);")
        self.act("append", "textbox", "more= // ok")
        self.act("click", "Tell")
        self.assertEqual(self.said(), ["f(1);\ng(2); // ok"])

    def test_bootstrap_modal(self):
        html = page("bootstrap", """<button data-bs-toggle=modal data-bs-target=#m>Open</button>
            <button onclick="say(nick.value); remove()">Tell</button><div id=m class="modal fade" tabindex=-1>
            <div class=modal-dialog><div class=modal-content><input id=nick aria-label=Nick>
            <button data-bs-dismiss=modal>Keep</button></div></div></div>""")
        self.follow(html, [click("Open"), Do("type", '"Nick"', "nick"), click("Keep"), click("Tell")], "nick=Ada")
        self.assertEqual(self.said(), ["Ada"])

    def test_a_data_grid_that_draws_only_its_visible_rows(self):
        self.look(page("tabulator", "<div id=grid></div>", """new Tabulator(grid, {height: 200,
            data: Array.from({length: 200}, (_, n) => ({room: `Room ${n + 1}`, seats: 20})),
            columns: [{title: 'Room', field: 'room'}, {title: 'Seats', field: 'seats', editor: 'input',
              cellEdited: cell => say([cell.getData().room, cell.getValue()])}]})"""))
        self.assertIn("Room 1\t20", self.act("wait")["text"])
        self.act("scroll", 'gridcell "Room 1"')
        self.act("click", 'gridcell "20" in "Room 25".*Seats')
        self.act("type", "textbox", "seats=8")
        self.act("enter", "textbox")
        self.assertEqual(self.said(), ["Room 25,8"])

    def test_a_react_root_is_no_control_but_its_handlers_are(self):
        self.look(page("react", "<div id=root></div>", """const make = React.createElement;
            function App() { const [text, set] = React.useState('');
              return [make('p', {}, 'Hello'), make('p', {onDoubleClick: () => say(text)}, 'Tell'),
                      make('p', {onDrop() {}}, 'Inbox'),
                      make('input', {title: 'Loud', value: text,
                                     onChange: event => set(event.target.value.toUpperCase())})] }
            ReactDOM.flushSync(() => ReactDOM.createRoot(root).render(make(App)))"""))
        self.assertEqual(self.names(), ['clickable "Tell"', 'dropzone "Inbox"', 'textbox "Loud"'])
        self.act("type", "Loud", "word=hey")
        self.act("double_click", "Tell")
        self.assertEqual(self.said(), ["HEY"])
