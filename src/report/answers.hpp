#pragma once

#include "claret/model.hpp"
#include "report/format.hpp"

namespace claret {

/// Writes the answers of `classify`, or without classes those of `match`, one pattern at a time.
class AnswerWriter {
public:
    AnswerWriter(const Model& model, Format format, bool with_classes, bool with_matches);

    /// What comes before the first answer.
    std::string header() const;
    std::string text(const Pattern& unknown, const Answer& answer) const;

private:
    std::vector<std::string> likely_classes(const Answer& answer) const;
    std::string as_json(const Pattern& unknown, const Answer& answer) const;
    std::string as_csv(const Pattern& unknown, const Answer& answer) const;
    std::string as_table(const Pattern& unknown, const Answer& answer) const;

    const std::vector<std::string>& classes_;
    std::vector<std::string> json_classes_;
    bool several_classes_;
    Format format_;
    bool with_classes_, with_matches_;
};

}  // namespace claret
