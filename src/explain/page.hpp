#pragma once

#include <functional>
#include <string>
#include <vector>

#include "claret/explain.hpp"

// What all pages share. Every string in here is HTML unless it says otherwise.
namespace claret {

/// What a page shows of one pattern.
struct Card {
    std::string verdict;  ///< Follows the pattern's name, in the heading and in the list of contents.
    std::string body;
    bool wrong = false;
};

std::string html_document(std::string_view title, std::string_view body);

/// `number` names the section for links.
std::string card_section(std::string_view name, std::size_t number, const Card& card);

/// A card for each pattern until the page is full, after a list of contents.
Page page_of_cards(std::string_view title, std::string_view introduction, const PatternSource& source,
                   const ExplainOptions& options,
                   const std::function<std::vector<Card>(std::span<const Pattern>)>& make_cards);

/// The verdict, the class probabilities and the picture. `classes` is plain text.
Card answer_card(const Pattern& unknown, const Answer& answer, std::span<const std::string> classes,
                 YAxis y_axis);

}  // namespace claret
