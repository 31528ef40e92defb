#include "formats/reading.hpp"

namespace claret::test {
namespace {

std::string graphml(const std::string& keys, const std::string& graph) {
    return "<graphml>" + keys + "<graph edgedefault='undirected'>" + graph + "</graph></graphml>";
}

/// A GXL file with one part for each value of the attribute.
std::string gxl_values(const std::string& tag, const Texts& values, const std::string& name = "v") {
    std::string nodes;
    for (std::size_t i = 0; i < values.size(); ++i) {
        nodes.append("<node id='")
            .append(std::to_string(i))
            .append("'><attr name='")
            .append(name)
            .append("'><");
        nodes.append(tag).append(">").append(values[i]).append("</").append(tag).append("></attr></node>");
    }
    return "<gxl><graph>" + nodes + "</graph></gxl>";
}

TEST_CASE("GraphML: keys, types and defaults") {
    const std::string keys = R"(
        <key id="c" for="node" attr.name="colour" attr.type="string"><default>yellow</default></key>
        <key id="c" for="edge" attr.name="edge weight" attr.type="double"/>
        <key id="i" for="node" attr.name="n" attr.type="integer"><default>9</default></key>
        <key id="f" for="node" attr.name="n" attr.type="float"/>
        <key id="b" attr.name="on" attr.type="boolean"/>
        <key id="p" for="node" attr.name="pos" attr.type="vector_float"/>
        <key id="nameless" for="node"/>)";
    CHECK(
        contents_of("f.graphml", graphml(keys, R"(
        <edge source="a" target="b"><data key="c"> 1e-1 </data><data key="b">TRUE</data></edge>
        <node id="a"><data key="f">+.5</data><data key="b"> 0 </data><data key="p">0x1.8p+0, -2</data></node>
        <node id="b"><data key="c">r&amp;<![CDATA[<b>]]><!-- note -->&#233;</data><data key="nameless">k</data></node>
        <node id="c"><data key="c"/><data key="i">NaN</data><data key="undeclared">u</data></node>)")) ==
        R"("a"{colour='yellow' n=0.5 on=false x=1.5 y=-2} "b"{colour='r&<b>é' n=9 nameless='k'} "c"{undeclared='u'})"
        R"( | "a"-"b"{edge weight=0.1 on=true})");
}

TEST_CASE("GraphML: directions, loops, parallel edges and prefixes") {
    CHECK(contents_of("f.graphml",
                      "<graphml><graph><node id='a'/><edge source='a' target='a'/></graph></graphml>") ==
          R"("a" | "a">"a")");
    CHECK(contents_of("f.graphml",
                      R"(<g:graphml xmlns:g="urn:g"><g:graph edgedefault="directed"><g:desc>d</g:desc>
        <g:node id="a"><tool:extra/></g:node><g:node id="b"/><g:edge source="a" target="b"/><g:edge source="a" target="b"/>
        <g:edge source="b" target="a" directed="false"/><g:edge source="a" target="a"/></g:graph></g:graphml>)") ==
          R"("a" "b" | "a">"b" "a">"b" "b"-"a" "a">"a")");
}

TEST_CASE("GraphML: graph data gives the name and class, and never reaches the parts") {
    const std::string text = R"(<graphml><key id="c" attr.name="class"><default>usual</default></key>
        <key id="n" for="graph" attr.name="name"/><key id="k" for="graph" attr.name="kind" attr.type="double"/>
        <graph id="G"><data key="c"> rare </data><data key="n">first</data><data key="k">2.0</data></graph>
        <graph id="G"><node id="a"/></graph></graphml>)";
    CHECK(headings(read_text_as("f.graphml", text)) == Texts{"first:rare", "f#2:usual"});
    CHECK(contents(read_text_as("f.graphml", text).back()) == R"("a")");
    CHECK(headings(read_text_as("f.graphml", text, {.class_attribute = "kind"})) == Texts{"first:2", "f#2:"});
    CHECK(read_text_as("f.graphml", text + text).size() == 4);
}

TEST_CASE("GraphML: yEd's labels, positions and groups") {
    Texts warnings;
    const std::vector<Pattern> patterns =
        read_text_as("f.graphml", graphml(R"(<key id="g" yfiles.type="nodegraphics"/>)", R"(
        <node id="n0"><data key="g"><y:ShapeNode><y:Geometry x="10" y="0" width="30" height="8"/>
            <y:NodeLabel>Start<y:LabelModel/>
            </y:NodeLabel></y:ShapeNode></data></node>
        <node id="n1"><graph edgedefault="directed"><node id="n1::n0"/>
            <edge source="n1::n0" target="n0"><data key="g"><y:Arc><y:EdgeLabel>go</y:EdgeLabel></y:Arc></data></edge>
        </graph></node>)"),
                     warning_into(warnings));
    CHECK(contents(patterns.at(0)) ==
          R"("n0"{label='Start' x=25 y=4} "n1" "n1::n0" | "n1::n0">"n0"{label='go'})");
    REQUIRE(warnings.size() == 1);
    CHECK_THAT(warnings[0], Contains("line 5: nested graphs"));
}

TEST_CASE("GraphML: only what yEd shows is read") {
    CHECK(contents_of("f.graphml", graphml(R"(<key id="g" yfiles.type="nodegraphics"/>)", R"(
        <node id="a"><data key="g"><y:ShapeNode><y:NodeLabel visible="false">hidden</y:NodeLabel>
            <y:NodeLabel visible="true">seen</y:NodeLabel></y:ShapeNode></data></node>
        <node id="b"><data key="g"><y:ProxyAutoBoundsNode><y:Realizers active="1">
            <y:GroupNode><y:Geometry x="0" y="0" width="90" height="90"/><y:NodeLabel>open</y:NodeLabel></y:GroupNode>
            <y:GroupNode><y:Geometry x="0" y="0" width="4" height="6"/><y:NodeLabel>shut</y:NodeLabel></y:GroupNode>
        </y:Realizers></y:ProxyAutoBoundsNode></data></node>)")) ==
          R"("a"{label='seen'} "b"{label='shut' x=2 y=3})");
}

TEST_CASE("GraphML: yEd Live's labels, positions and ports") {
    const std::string keys = R"(
        <key id="z" for="node" attr.type="int" attr.name="zOrder" y:attr.uri="http://www.yworks.com/xml/zOrder"/>
        <key id="l" attr.name="Labels" y:attr.uri="http://www.yworks.com/xml/Labels"/>
        <key id="g" for="node" attr.name="NodeGeometry" y:attr.uri="http://www.yworks.com/xml/NodeGeometry"/>
        <key id="t" attr.name="UserTags" y:attr.uri="http://www.yworks.com/xml/UserTags"/>)";
    Texts warnings;
    const std::vector<Pattern> patterns = read_text_as("f.graphml", graphml(keys, R"(
        <node id="a"><data key="z">3</data><data key="t">mine</data>
            <data key="l"><x:List><y:Label><y:Label.Text>Pump</y:Label.Text></y:Label></x:List></data>
            <data key="g"><y:RectD X="10" Y="0" Width="30" Height="8"/></data><port name="p0"/></node>
        <node id="b"><port name="p0"/></node>
        <edge source="a" target="b" sourceport="p0" targetport="p0">
            <data key="l"><x:List><y:Label Text="feeds"/></x:List></data></edge>)"),
                                                       warning_into(warnings));
    CHECK(contents(patterns.at(0)) ==
          R"("a"{UserTags='mine' label='Pump' x=25 y=4} "b" | "a"-"b"{label='feeds'})");
    REQUIRE(warnings.size() == 1);
    CHECK_THAT(warnings[0], Contains("line 8: ports are left out"));
}

TEST_CASE("GraphML: a key id that is declared with two types has neither") {
    CHECK(
        contents_of(
            "f.graphml",
            graphml(
                "<key id='w' attr.type='boolean'/><key id='w' attr.type='long'/>",
                "<node id='a'><data key='w'>1</data></node><node id='b'><data key='w'>True</data></node>")) ==
        R"("a"{w='1'} "b"{w='True'})");
}

TEST_CASE("GXL: a file after the XML Schema, with a prefix, is found in a folder") {
    const Scratch scratch;
    const std::filesystem::path file =
        scratch.write("f.xml", R"(<g:gxl xmlns:g="urn:g"><g:graph edgemode="defaultdirected">
        <g:node id="a"/><g:node id="b"/><g:edge from="a" to="b" isDirected="false"/></g:graph></g:gxl>)");
    CHECK(contents(read_patterns({file.parent_path()}).at(0)) == R"("a" "b" | "a"-"b")");
}

TEST_CASE("GXL: directions and values") {
    const std::string parts = R"(<node id="a"/><node id="b"/><edge from="a" to="b"/>)";
    CHECK(contents_of("f.gxl", "<gxl><graph>" + parts + "</graph></gxl>") == R"("a" "b" | "a">"b")");
    CHECK(contents_of("f.gxl", "<gxl><graph edgemode='defaultundirected'>" + parts +
                                   "<edge from='b' to='a' isdirected='true'/></graph></gxl>") ==
          R"("a" "b" | "a"-"b" "b">"a")");
    CHECK(contents_of(
              "f.gxl",
              R"(<!DOCTYPE gxl SYSTEM "absent.dtd"><gxl><graph><node id="a"><type xlink:href="s.gxl#Atom"/>
        <attr name="s"><string>C  </string><attr name="sure"><bool>true</bool></attr></attr>
        <attr name="pos"><tup><Integer>1</Integer><Double>2.5</Double></tup></attr>
        <attr name="t"><set><enum>b</enum><enum>a</enum></set></attr><attr name="bare">4</attr></node></graph></gxl>)") ==
          R"("a"{bare=4 s='C' s.sure=true t[0]='a' t[1]='b' type='s.gxl#Atom' x=1 y=2.5})");
}

TEST_CASE("XML: values decide an attribute's type where tags are unreliable") {
    CHECK(contents_of("f.gxl", gxl_values("String", {"-.20", "3"})) == R"("0"{v=-0.2} "1"{v=3})");
    CHECK(contents_of("f.gxl", gxl_values("string", {"007", "7"})) == R"("0"{v='007'} "1"{v='7'})");
    CHECK(contents_of("f.gxl", gxl_values("string", {"7"}, "x")) == R"("0"{x=7})");
    CHECK(contents_of("f.gxl", gxl_values("string", {"1.5", "2", "X"})) ==
          R"("0"{v='1.5'} "1"{v='2'} "2"{v='X'})");
    CHECK(contents_of("f.gxl", gxl_values("string", {"Inf", "Nan"})) == R"("0"{v='Inf'} "1"{v='Nan'})");
    CHECK(contents_of("f.gxl", gxl_values("float", {"1", "INF", "1e999", ""})) == R"("0"{v=1} "1" "2" "3")");
    CHECK(contents(read_text_as("f.gxl", gxl_values("string", {"3"}) + gxl_values("string", {"0.5"}, "w"))
                       .at(0)) == R"("0"{v=3})");
    CHECK(contents(
              read_text_as("f.gxl", gxl_values("string", {"007", "7"}) + gxl_values("string", {"0.5"}, "w"))
                  .at(0)) == R"("0"{v='007'} "1"{v='7'})");

    Texts warnings;
    CHECK(contents(read_text_as("f.gxl", gxl_values("int", {"AKV", "GG"}), warning_into(warnings)).at(0)) ==
          R"("0"{v='AKV'} "1"{v='GG'})");
    REQUIRE(warnings.size() == 1);
    CHECK_THAT(warnings[0], Contains("read as a category"));
}

TEST_CASE("XML: types hold over the whole data set, and strays are missing") {
    const Scratch scratch;
    const std::string numbers = scratch.write("numbers.gxl", gxl_values("String", {"1.5", "2", "3", "4"}));
    const std::string stray = scratch.write("stray.gxl", gxl_values("String", {"n/a", "\uFFFD"}));
    Texts warnings;
    const std::vector<Pattern> patterns = read_patterns({stray, numbers}, warning_into(warnings));
    CHECK(contents(patterns.at(0)) == R"("0" "1")");
    CHECK(patterns.at(1).part_attributes().at(0).is_numeric());
    REQUIRE(warnings.size() == 1);
    CHECK_THAT(warnings[0],
               Contains("stray.gxl: line 1") && Contains(R"("n/a" is read as missing (2 in all))"));

    ReadOptions as_learned;
    as_learned.known_kinds.of_parts["v"] = true;
    CHECK(contents(read_patterns({stray}, as_learned).at(0)) == R"("0" "1")");
    as_learned.known_kinds.of_parts["v"] = false;
    CHECK_THAT(contents(read_patterns({numbers}, as_learned).at(0)), Contains("v='1.5'"));
}

TEST_CASE("XML: a declared encoding is honoured") {
    CHECK(contents_of("f.gxl", "<?xml version='1.0' encoding='windows-1252'?>" +
                                   gxl_values("string", {"\x80\xe9"})) == R"("0"{v='€é'})");
    std::string wide = "\xff\xfe";
    for (const char letter : "<?xml version='1.0' encoding='UTF-16'?>" + gxl_values("int", {"1"}))
        wide += {letter, '\0'};
    CHECK(contents_of("f.xml", wide) == R"("0"{v=1})");
}

TEST_CASE("GraphML: a nested graph without a direction has that of the graph around it") {
    CHECK(
        contents_of(
            "f.graphml",
            graphml("", "<node id='a'><graph><node id='b'/><edge source='a' target='b'/></graph></node>")) ==
        R"("a" "b" | "a"-"b")");
}

TEST_CASE("GXL: the order of a set's members makes no difference") {
    CHECK(contents_of("f.gxl", gxl_values("set", {"<int>10</int><int> 9</int>"})) ==
          R"("0"{v[0]=9 v[1]=10})");
    const std::string one = "<tup><int>1</int></tup>", two = "<tup><int>2</int></tup>";
    CHECK(contents_of("f.gxl", gxl_values("bag", {two + one})) ==
          contents_of("f.gxl", gxl_values("bag", {one + two})));
}

TEST_CASE("XML: a reference inside CDATA is plain text") {
    CHECK(contents_of("f.gxl", gxl_values("string", {"<![CDATA[&#0;]]>&#65;"})) == R"("0"{v='&#0;A'})");
}

TEST_CASE("XML: entities are never read from other files or expanded") {
    const Scratch scratch;
    const std::string outside = scratch.write("outside.txt", "private");
    const std::string message = refusal(
        "f.gxl", "<!DOCTYPE gxl [<!ENTITY e SYSTEM '" + outside + "'>]>" + gxl_values("string", {"&e;"}));
    CHECK_THAT(message, Contains("declares XML entities") && !Contains("private"));
    const std::string dtd = scratch.write("outside.dtd", "<!ENTITY e 'private'>");
    CHECK(contents_of("f.gxl", "<!DOCTYPE gxl SYSTEM '" + dtd + "'>" + gxl_values("string", {"&e;"})) ==
          R"("0"{v='&e;'})");
}

TEST_CASE("XML: bad or unsupported input is refused with its place and cause") {
    std::string nested;
    for (int depth = 0; depth < 200; ++depth) nested += "<node id='" + std::to_string(depth) + "'><graph>";
    const auto [text, message] = GENERATE_REF(table<std::string, std::string>({
        {"<graphml>\n<graph>\n<node id='a'>", "line 3: malformed XML"},
        {graphml("", "") + std::string(1, '\0') + graphml("", ""), "a NUL byte"},
        {"<gexf/>", "expected <graphml> or <gxl> but found <gexf>"},
        {"<graphml><Graph/></graphml>", "<Graph> inside <graphml> is not supported"},
        {graphml("", "\n<hyperedge/>"), "line 2: <hyperedge> inside <graph> is not supported"},
        {graphml("", "<xi:include href='more.xml'/>"), "<include> inside <graph>"},
        {graphml("", "\n<node id='a&#0;b'/>"), "line 2: malformed XML: a reference"},
        {gxl_values("string", {"<!-- -->&#xD83D;"}), "a character that does not exist"},
        {graphml("", "<locator/>"), "<locator> inside <graph>"},
        {graphml("", "<node id='a'/><edge source='a' target='a'><graph/></edge>"), "<graph> inside <edge>"},
        {"<gxl><graph><rel/></graph></gxl>", "<rel> inside <graph>"},
        {graphml("", "<node/>"), R"(<node> has no "id")"},
        {graphml("", "<node id='a'/>\r\n<node id='a'/>"), R"(line 2: the id "a" is used by two parts)"},
        {graphml("", "<node id='a'/>\n\n<edge source='a' target='b'/>"),
         R"(line 3: the target of relation 1 is the unknown part "b")"},
        {graphml("", "<node id='a'/><edge source='a' target='a' directed='maybe'/>"), "true or false"},
        {graphml("<key id='k' attr.name='a'/><key id='k' attr.name='b'/>", ""),
         R"(the key id "k" is used twice)"},
        {"<graphml><graph edgedefault='both'/></graphml>", R"("edgedefault" must be)"},
        {"<gxl><graph edgemode='both'/></gxl>", R"("edgemode" must be)"},
        {gxl_values("float", {"1,5"}), "decimal point"},
        {gxl_values("float", {"1e200"}, "x"), "coordinates are limited"},
        {gxl_values("string", {"caf\xe9"}), "not UTF-8"},
        {gxl_values("seq", {repeated("<seq>", 200) + repeated("</seq>", 200)}), "nested more than 100 deep"},
        {graphml("", nested + repeated("</graph></node>", 200)), "nested more than 100 deep"},
    }));
    CHECK_THAT(refusal("f.xml", text), Contains(message));
}

}  // namespace
}  // namespace claret::test
