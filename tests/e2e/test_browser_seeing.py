"""What the table and `read` make of small pages, in real Chromium."""
from browser_case import WheelCase


def each(template, *values):
    return "".join(template.replace("{}", str(value)) for value in values)


class Names(WheelCase):
    def test_a_button_is_in_its_cards_title_and_not_its_price(self):
        for card in ['<div><div><a href=#>{}</a><p>About</p></div><div><div>$9</div><button>Add</button></div></div>',
                     '<div><b>{}</b><div><span>In stock</span> <button>Add</button></div></div>',
                     '<div class=card><p>Sale<p class=name>{}<p class=card-foot>9,50 €<button>Add</button></div>',
                     '<h3>{}</h3><p>About</p><p>$9</p><button>Add</button>', '<p>{}</p><p>$9</p><button>Add</button>',
                     '<h2>{}</h2><h4>Features</h4><p>Free shipping</p><p>$9</p><button>Add</button>',
                     '<table><tr><td>1<td>{}<td>$9<td><button>Add</button></table>',
                     '<li>12.00 USD<div>{}</div><button>Add</button></li>',
                     '<div><img alt="{}"><div>$9 <button>Add</button></div></div>',
                     '<div><a href=#><img alt="{}"></a><div><a href=#><p>{}</a><p>$9<button>Add</button></div></div>']:
            with self.subTest(card):
                self.look(each(card, "Lamp", "Mug"))
                self.assertEqual([name for name in self.names() if "Add" in name],
                                 ['button "Add" in "Lamp"', 'button "Add" in "Mug"'])

    def test_a_field_takes_its_own_text_on_either_side(self):
        for field in ["<div><input><div>{}</div></div>", "<div><div>{}</div><input></div>", "<input> {}<br>",
                      "<p>{}<p>*</p><input>", "<p>{}</p><div><input><small>Optional</small></div>",
                      "<div><input type=checkbox> {}</div>", "{} <input type=checkbox>"]:
            with self.subTest(field):
                intro = "<h1>Films</h1>" if field.startswith("<div><input>") else ""
                self.look(f"<form>{intro}{each(field, 'Genre', 'Director')}<button>Submit</button></form>")
                self.assertEqual([name.split('"')[1] for name in self.names()], ["Genre", "Director", "Submit"])

    def test_a_line_before_the_fields_is_not_the_first_ones_label(self):
        self.look("<p>Add a film</p>" + each("<input><div>{}</div>", "Genre", "Director"))
        self.assertEqual(self.names(), ['textbox "Genre"', 'textbox "Director"'])
        self.look("<div><b>Price</b> <input> <span>USD</span><br>Weight <input> <span>kg</span></div>")
        self.assertEqual(self.names(), ['textbox "Price"', 'textbox "Weight"'])

    def test_fields_in_a_table_have_their_column_and_their_row(self):
        for field, role in ("<input>", "textbox"), ("<input type=checkbox>", "checkbox"):
            self.look("<table><tr><th>Who<th>Read<th>Write" + each(f"<tr><td>{{}}<td>{field}<td>{field}", "Ann", "Bo"))
            self.assertEqual(self.names(), [f'{role} "{column}" in "{row}"'
                                            for row in ("Ann", "Bo") for column in ("Read", "Write")])

    def test_the_days_of_a_calendar_that_listens_for_them(self):
        self.look('<table onclick="say(event.target.textContent)"><tr><th>Mo<th>Tu<th>We'
                  '<tr><td>1<td>2<td>3<tr><td>8<td>9<td>10</table>')
        self.act("click", '"8"')
        self.assertEqual(self.said(), ["8"])

    def test_a_bare_checkbox_borrows_no_name(self):
        for boxes in "<input type=checkbox><input type=checkbox>", "<input type=checkbox>":
            self.look(f"<div>{boxes}<button>Submit</button></div>")
            self.assertEqual(sum("Submit" in row for row in self.rows), 1, self.rows)

    def test_the_accessibility_tree_names_icons_and_custom_elements(self):
        self.look("""<style>.i::before { content: "Star" }</style><button class=i></button>
            <x-switch style="display: block; width: 30px; height: 9px"></x-switch><script>
            customElements.define('x-switch', class extends HTMLElement { connectedCallback() {
              const own = Object.assign(this.attachInternals(),
                                        {role: 'switch', ariaLabel: 'Wi-Fi', ariaChecked: false});
              this.onclick = () => own.ariaChecked = true;
            }})</script>""")
        self.assertEqual(self.names(), ['button "Star"', 'switch "Wi-Fi"'])
        self.row(r"Wi-Fi.*\[unchecked")
        self.act("click", "Wi-Fi")
        self.row(r"Wi-Fi.*\[checked")

    def test_read_has_cells_pictures_addresses_and_values(self):
        self.look('<style>i { display: inline-block }</style><div><i>Room 1</i><i>20</i></div>'
                  '<ul><li>Salad <img alt=vegan></ul><p><a href="/menu">Menu</a><p>Name <input value=Ada>'
                  '<p><input type=checkbox checked>Tea<p><textarea>Quiet</textarea>'
                  '<p><input type=password value=hunter22><input name=api_token value=hunter23>')
        self.assertEqual(self.browse("read")["text"].splitlines(), [
            "Room 1\t20", "Salad vegan", f"Menu <{self.site.url}/menu>", "Name [Ada]", "[x] Tea", "[Quiet]",
            "[(hidden)] [(hidden)]"])
        self.assertIn("multiline", self.row("Quiet"))
        self.assertNotIn("multiline", self.row("Ada"))

    def test_read_keeps_indentation_and_rows(self):
        for page, text in [
                ('<div style="white-space:pre"><div>def f(x):</div><div>    <span>return</span> x</div></div>',
                 "def f(x):\n    return x"),
                ("<pre>\tif a:\n\n\t\t<b>b</b>  # c</pre><div>&nbsp;&nbsp;d</div>", "\tif a:\n\n\t\tb  # c\n\xa0\xa0d"),
                ("<table><tr><td>1<td style='white-space: pre'>  <b>x</b>  = 1</table>", "1\t  x  = 1"),
                ("<style>td{white-space:pre-wrap}</style><table><tr>\n  <td>Oslo</td>\n  <td>22.0</td>\n</tr></table>",
                 "Oslo\t22.0"),
                ("<table style='white-space: pre'>\n<tr>\n <td></td>\n <td>a\nb</td>\n</tr>\n</table>", "\ta b"),
                ("<table><tr><td><div>Ann</div><div>Lee</div><td><td><p>7</p><tr><td>Bo<br>Ek<td>x<td>8</table>",
                 "Ann Lee\t\t7\nBo Ek\tx\t8"),
                ("<table><tr><td>Menu<td><h1>Title</h1><p>One<p>Two</table>", "Menu\nTitle\nOne\nTwo")]:
            with self.subTest(page):
                self.look(page)
                self.assertEqual(self.browse("read")["text"], text)

    def test_read_goes_on_past_its_cap(self):
        lines = [f"Zeile {n} über" for n in range(2500)] + ["é" * 15000]
        self.look("".join(f"<p>{line}" for line in lines))
        parts = [self.browse("read")]
        while "next_skip" in parts[-1]:
            parts.append(self.browse("read", "--skip", str(parts[-1]["next_skip"])))
        self.assertGreater(len(parts), 2)
        self.assertEqual("".join(part["text"] for part in parts), "\n".join(lines))

    def test_a_badge_is_named_and_a_page_number_is_not(self):
        self.look("<p><a class=c data-test=cart-link onclick=0><span>1</span></a> <a href=/inbox><i></i>12</a></p>"
                  + "<div><p>" + each("<a href=/p/{}><span>{}</span></a> ", 1, 2) + "<button>3</button></div>")
        self.assertEqual([name.split('"')[1] for name in self.names()], ["cart-link (1)", "inbox (12)", "1", "2", "3"])

    def test_repeated_links_have_their_heading(self):
        links = "<li><a href=?>All</a><li><a href='?{}'>Yes</a>"
        for group in [f"<details open><summary>{{}}</summary><ul>{links}</ul></details>",
                      f"<h3>{{}}</h3><ul>{links}</ul>", f"<section><h3>{{}}</h3><div><ul>{links}</ul></div></section>"]:
            with self.subTest(group):
                self.look(each(group, "Staff", "Active"))
                self.assertEqual([name for name in self.names() if name.startswith("link")], [
                    f'link "{link}" in "{title}"' for title in ("Staff", "Active") for link in ("All", "Yes")])


class Controls(WheelCase):
    def test_a_row_and_the_star_in_it(self):
        self.look(each('<div onclick="say(`row`)">Mail from {} '
                       '<span onclick="say(`star`); event.stopPropagation()">star</span></div>', "Ann", "Bo"))
        self.assertEqual(self.names()[:2], ['clickable "Mail from Ann"', 'clickable "star" in "Mail from Ann"'])
        self.act("click", 'clickable "Mail from Bo"')
        self.act("click", '"star" in "Mail from Bo"')
        self.assertEqual(self.said(), ["row", "star"])

    def test_each_item_of_a_container_that_listens_for_them(self):
        items = "<li class=first>One<li>Two"
        for page in [f"<ul onmousedown=1 ondragover=1 ondrop=1>{items}</ul>",
                     f"<style>li {{ float: left }}</style><ul onclick=1>{items}</ul>",
                     "<ul onclick=1><li>One<ul><li>Two</ul></ul>",
                     "<table onclick=1><thead><tr><th>Name<tbody><tr><td>One<tr><td>Two</table>"]:
            with self.subTest(page):
                self.look(page)
                self.assertEqual([name.split('"')[1] for name in self.names()], ["One", "Two"])

    def test_only_what_can_be_used(self):
        self.look('<select aria-hidden=true tabindex=-1><option>Red</select><ul role=tablist>' + each(
            '<li role=tab aria-selected=true style="float: left"><a href=# onclick="say(text)">{}</a>', "One", "Two"))
        self.assertEqual(self.names(), ['link "One"', 'link "Two"'])
        self.assertIn("selected", self.row("Two"))
        self.act("click", "Two")
        self.assertEqual(self.said(), ["Two"])
