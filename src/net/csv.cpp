#include "net/csv.hpp"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>

#include "claret/error.hpp"
#include "net/table.hpp"
#include "support/text.hpp"

namespace claret::net {
namespace {

// libcsv does not count lines, so it is fed one at a time. A line completes at most one record.
class LineParser {
public:
    explicit LineParser(char separator) {
        csv_init(&parser_, CSV_STRICT | CSV_STRICT_FINI);
        csv_set_delim(&parser_, separator);
        csv_set_blk_size(&parser_, std::size_t{1} << 16U);
    }
    ~LineParser() { csv_free(&parser_); }
    LineParser(const LineParser&) = delete;
    LineParser& operator=(const LineParser&) = delete;

    bool feed(std::string_view line) {
        const std::size_t used = csv_parse(&parser_, line.data(), line.size(), end_field, end_record, this);
        if (csv_error(&parser_) == CSV_ENOMEM) throw std::bad_alloc();
        return used == line.size();
    }
    bool finish() { return csv_fini(&parser_, end_field, end_record, this) == 0; }

    Record record;
    bool complete = false;

private:
    static void end_field(void* bytes, std::size_t size, void* self) {
        static_cast<LineParser*>(self)->record.fields.emplace_back(static_cast<const char*>(bytes), size);
    }
    static void end_record(int /*terminator*/, void* self) {
        static_cast<LineParser*>(self)->complete = true;
    }

    csv_parser parser_{};
};

std::string_view take_line(std::string_view& text) {
    const auto* end = std::find_if(text.begin(), text.end(), [](char c) { return c == '\n' || c == '\r'; });
    const std::size_t length = end - text.begin();
    const std::string_view line = text.substr(0, length + (text.substr(length).starts_with("\r\n") ? 2 : 1));
    text.remove_prefix(line.size());
    return line;
}

}  // namespace

std::string for_each_record(std::string_view text, char separator,
                            const std::function<bool(const Record&)>& visit) {
    LineParser parser(separator);
    Record& record = parser.record;
    for (std::size_t number = 1; !text.empty(); ++number) {
        const std::string_view line = take_line(text);
        if (record.line == 0 && !trimmed(line).empty()) record.line = number;
        if (!parser.feed(line)) {
            return fmt::format(
                "line {}: a quote is unclosed or out of place; inside quotes, write \" as \"\"", record.line);
        }
        if (text.empty() && !parser.finish()) return fmt::format("line {}: unclosed quote", record.line);
        if (!parser.complete) continue;
        if (record.line == 0) record.line = number;
        if (!visit(record)) break;
        record.fields.clear();
        record.line = 0;
        parser.complete = false;
    }
    return {};
}

std::vector<std::string> split_names(std::string_view list) {
    std::vector<std::string> names;
    const std::string problem = for_each_record(list, ',', [&](const Record& record) {
        names.append_range(record.fields);
        return true;
    });
    if (!problem.empty() || names.empty()) {
        throw UsageError(excerpt(list) + " is not a list of column names, such as a,b,\"c, d\"");
    }
    return names;
}

std::string output_field(std::string_view text) {
    const std::string field = csv_field(text);
    return trimmed(field).size() == field.size() ? field : '"' + field + '"';
}

bool is_guarded_form(std::string_view written, std::string_view text) {
    return written.starts_with('\'') && written.substr(1) == text && csv_field(written) == csv_field(text);
}

}  // namespace claret::net
