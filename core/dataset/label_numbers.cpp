#include "core/dataset/label_numbers.h"

#include "core/base/numbers.h"

#include <QSet>

namespace pupil {

void readNumbers(Dataset& dataset) {
    QList<std::optional<double>> withPoint;
    QList<std::optional<double>> withComma;
    int commaLead = 0;
    for (const ClassInfo& info : std::as_const(dataset.classes)) {
        withPoint << parseNumber(info.name, DecimalMark::Point);
        withComma << parseNumber(info.name, DecimalMark::Comma);
        commaLead +=
            info.total() > 0 ? int{withComma.last().has_value()} - int{withPoint.last().has_value()} : 0;
    }
    for (Item& item : dataset.items) {
        const int label = item.labels.size() == 1 ? item.labels.constFirst() : -1;
        item.number = (commaLead > 0 ? withComma : withPoint).value(label);
        item.isNumberAmbiguous = item.number && commaLead == 0 && withComma.at(label) != item.number &&
                                 dataset.classes.at(label).name.contains(u',');
    }
}

std::optional<Error> obstacleToNumbers(const Dataset& dataset) {
    QSet<double> trained;
    for (const Item& item : dataset.items) {
        if (!item.isUsed()) {
            continue;
        }
        const auto about = [&](const QString& text) {
            return fill(text, item.path, dataset.namesOf(item.labels).join(", "));
        };
        if (!item.number) {
            return Error(
                about(tr("The label of \"%1\" is \"%2\", which is not a number like the others.")),
                tr("Use a regex or a label file that gives each image one number, or exclude the image."));
        }
        if (item.isNumberAmbiguous) {
            return Error(
                about(
                    tr("The label of \"%1\" is \"%2\", which may have a decimal mark or a thousands mark.")),
                tr("Write the numbers with a decimal point, and without thousands marks."),
                Error::Kind::Ambiguous);
        }
        if (item.split == Split::Train) {
            trained << *item.number;
        }
    }
    if (trained.size() < 2 || dataset.count(Split::Valid) == 0) {
        return Error(tr("There are too few different numbers for training and validation."),
                     tr("Add images, and keep the validation share above 0."), Error::Kind::TooLittleData);
    }
    return {};
}

} // namespace pupil
