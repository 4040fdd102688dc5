#include "core/labels/delimiter.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>
#include <QSet>

#include <ranges>

namespace pupil {
namespace {

QString tidyLabel(const QString& text) {
    return text.simplified().normalized(QString::NormalizationForm_C);
}

bool isList(const QString& cell) {
    return (cell.startsWith(u'[') && cell.endsWith(u']')) ||
           (cell.startsWith(u"{\"choices\"") && cell.endsWith(u'}'));
}

QStringList itemsOf(const QString& list) {
    static const QRegularExpression quotes(R"(^['"]|['"]$)");
    if (const QJsonDocument json = QJsonDocument::fromJson(list.toUtf8()); !json.isNull()) {
        return (json.isArray() ? json.array() : json["choices"].toArray()).toVariantList() |
               std::views::transform(&QVariant::toString) | std::ranges::to<QStringList>();
    }
    QStringList items = list.sliced(1, list.size() - 2).split(u',');
    for (QString& item : items) {
        item = item.trimmed().remove(quotes);
    }
    return items;
}

/// Spaces, commas and the like also occur inside names. They join labels if the parts lead a life of their
/// own.
bool joinsLabels(const QSet<QString>& cells, const QString& delimiter) {
    QSet<QString> parts;
    QSet<qsizetype> lengths;
    QStringList provenCompounds;
    qsizetype compounds = 0;
    for (const QString& cell : cells) {
        const QStringList own = labelsInCell(cell, delimiter);
        parts.unite({own.begin(), own.end()});
        lengths << own.size();
        compounds += own.size() > 1 ? 1 : 0;
        if (own.size() > 1 &&
            std::ranges::all_of(own, [&](const QString& part) { return cells.contains(part); })) {
            provenCompounds << cell;
        }
    }
    const bool recombine = lengths.size() > 1 && 4 * parts.size() <= 3 * cells.size();
    if (compounds == 0 || recombine || provenCompounds.size() == compounds) {
        return compounds > 0;
    }
    if (provenCompounds.isEmpty() && (lengths.size() == 1 || parts.size() >= cells.size()) &&
        2 * parts.size() > cells.size()) {
        return false;
    }
    const QString example =
        provenCompounds.isEmpty()
            ? std::ranges::max(cells, {},
                               [&](const QString& cell) { return std::pair(cell.count(delimiter), cell); })
            : std::ranges::min(provenCompounds);
    throw Error(fill(tr("\"%1\" may be one label, or several joined by \"%2\"."), example, delimiter),
                fill(tr("Choose what joins labels: \"%1\" or nothing (--label-delimiter \"%1\" or "
                        "--label-delimiter none)."),
                     delimiter),
                Error::Kind::Ambiguous);
}

} // namespace

QString guessDelimiter(const QStringList& cells) {
    QSet<QString> distinct;
    for (const QString& cell : QSet(cells.begin(), cells.end())) {
        distinct << tidyLabel(cell);
    }
    distinct.removeIf([](const QString& cell) { return cell.isEmpty() || isList(cell); });
    for (const QString delimiter : {";", "|"}) {
        if (std::ranges::any_of(distinct, [&](const QString& cell) { return cell.contains(delimiter); })) {
            return delimiter;
        }
    }
    for (const QString delimiter : {",", "+", "/", " "}) {
        if (joinsLabels(distinct, delimiter)) {
            return delimiter;
        }
    }
    return {};
}

QStringList labelsInCell(const QString& cell, const QString& delimiter) {
    const bool list = isList(cell);
    QStringList labels = list ? itemsOf(cell) : QStringList{cell};
    if (!list && !delimiter.isEmpty()) {
        labels = tidyLabel(cell).split(delimiter);
    }
    for (QString& label : labels) {
        label = tidyLabel(label);
    }
    labels.removeAll(QString());
    labels.removeDuplicates();
    labels.sort();
    return labels;
}

} // namespace pupil
