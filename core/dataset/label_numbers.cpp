#include "core/dataset/label_numbers.h"

#include "core/base/numbers.h"

#include <cmath>

namespace pupil {
namespace {

QList<double> readClassNames(const Dataset& dataset, DecimalMark mark) {
    QList<double> numbers;
    for (const ClassInfo& info : dataset.classes) {
        numbers << (info.total() > 0 ? parseNumber(info.name, mark) : std::nullopt).value_or(qQNaN());
    }
    return numbers;
}

qsizetype countUnread(const QList<double>& numbers) {
    return std::ranges::count_if(numbers, [](double number) { return std::isnan(number); });
}

} // namespace

QList<double> numbersOfClasses(const Dataset& dataset) {
    return std::ranges::min(readClassNames(dataset, DecimalMark::Point),
                            readClassNames(dataset, DecimalMark::Comma), {}, countUnread);
}

std::optional<Error> obstacleToNumbers(const Dataset& dataset) {
    const QList<double> numbers = numbersOfClasses(dataset);
    const QList<double> withComma = readClassNames(dataset, DecimalMark::Comma);
    const bool commaFitsToo = countUnread(withComma) == countUnread(numbers);
    QSet<double> trained;
    for (const Item& item : dataset.items) {
        if (!item.isUsed()) {
            continue;
        }
        const QString label = dataset.namesOf(item.labels).join(", ");
        if (item.labels.size() != 1 || std::isnan(numbers[item.labels.first()])) {
            return Error(
                fill(tr("The label of \"%1\" is \"%2\", which is not a number like the others."), item.path,
                     label),
                tr("Use a regex or a table that gives each picture one number, or exclude the picture."));
        }
        const int own = item.labels.first();
        if (commaFitsToo && label.contains(u',') && withComma[own] != numbers[own]) {
            return Error(
                fill(tr("The label of \"%1\" is \"%2\", which may have a decimal mark or a thousands mark."),
                     item.path, label),
                tr("Write the numbers with a decimal point, and without thousands marks."));
        }
        if (item.split == Split::Train) {
            trained << numbers[own];
        }
    }
    if (trained.size() < 2 || dataset.count(Split::Valid) == 0) {
        return Error(tr("There are too few different numbers to learn from and to check on."),
                     tr("Add pictures, and keep the validation share above 0."));
    }
    return {};
}

} // namespace pupil
