#include "core/labels/headings.h"

#include "core/base/csv.h"
#include "core/base/text.h"

#include <QRegularExpression>

namespace pupil {

std::optional<NamedSplit> splitAmongWords(const QString& name) {
    static const QRegularExpression word(R"(\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\d+)");
    static const QRegularExpression splitWord("^(?:(train(?:ing|val)?)|(val(?:id(?:ation)?)?|dev)|(test(?:"
                                              "ing)?))(?:list|set|labels?|data|images)?$");
    static const QRegularExpression both("(train)[ _-]?val(?:id)?(?![a-z]|[ _-]?test)",
                                         QRegularExpression::CaseInsensitiveOption);
    std::optional<Split> split;
    QString rest;
    for (const QRegularExpressionMatch& found : word.globalMatch(QString(name).replace(both, "\\1"))) {
        const QString text = found.captured().toLower();
        if (const QRegularExpressionMatch match = splitWord.match(text); !match.hasMatch()) {
            rest += text;
        } else if (std::exchange(split, static_cast<Split>(match.lastCapturedIndex() - 1))) {
            return {};
        }
    }
    return split.transform([&](Split named) { return NamedSplit{.split = named, .rest = rest}; });
}

bool soundsLikeLabels(const QString& stem) {
    static const QRegularExpression words("label|class|annot|truth|target|tags|attr|^gt|gt$");
    const auto named = splitAmongWords(stem);
    return plainName(stem).contains(words) || (named && named->rest.isEmpty());
}

bool isSubmission(const QString& stem) {
    static const QRegularExpression words("submission|^samplesub|^submit");
    return plainName(stem).contains(words);
}

FileHeading fileHeadingOf(const QString& heading) {
    static const QRegularExpression image("^((image|img|file|photo|picture|pic|bild|datei)"
                                          "(name|path|id|file|filename|filepath|url|no|nr|number|index)?|"
                                          "f?path|fname)s?$");
    static const QRegularExpression id("^f?(name|id)s?$");
    static const QRegularExpression never(
        R"(^(|unnamed\d*|index|idx|row(id|no|nr|num|number)?|line|(annotation|task|job|project)(id|no)?)$)");
    const QString name = plainName(heading);
    if (name.contains(image)) {
        return FileHeading::Image;
    }
    if (name.contains(id)) {
        return FileHeading::Id;
    }
    return name.contains(never) || labelRankOf(heading) || isAnnotatorHeading(heading) ? FileHeading::Never
                                                                                       : FileHeading::Unknown;
}

std::optional<int> labelRankOf(const QString& heading) {
    static const std::array ranks{
        QRegularExpression("^(label|class|classe|category|categorie|tag|target)(s|name)?$"),
        QRegularExpression(
            "^((label|class|category|target)(id|idx|index|no|num|number|code)s?|choices?|"
            "groundtruth|gt|klasse|kategorie|clase|categor[ií]a|catégorie|[ée]tiquette|etiqueta)$"),
        QRegularExpression("^(dx|diagnosis|classification|annotation|(?!pred).+labels?)$")};
    const QString name = plainName(heading);
    const auto* found = std::ranges::find_if(ranks, [&](const auto& rank) { return name.contains(rank); });
    return found == ranks.end() ? std::nullopt : std::optional(static_cast<int>(found - ranks.begin()));
}

bool isMetadataHeading(const QString& heading) {
    static const QRegularExpression names(
        "^(image|img|file|original)?(id|index|width|height|size|bytes|channels|mode|format|ext|extension|dpi|"
        "md5|sha1|sha256|hash|checksum|url|link|source|licen[cs]e|author|photographer|credit|copyright|"
        "camera|date|time|datetime|timestamp|created(at)?|modified|updated(at)?|notes?|comments?|remarks?|"
        "caption|description|k?fold|usage)$");
    return plainName(heading).contains(names) || isAnnotatorHeading(heading);
}

bool isAnnotatorHeading(const QString& heading) {
    static const QRegularExpression names(
        "^(annotator|rater|labell?er|grader|worker|completedby)(id|name)?$");
    return plainName(heading).contains(names);
}

bool isLabelStudioHeader(const QStringList& header) {
    return header.contains(u"annotator") &&
           (header.contains(u"annotation_id") || header.contains(u"lead_time"));
}

bool isLabelStudioBookkeeping(const QString& heading) {
    static const QStringList names{"id",         "annotation_id", "annotator", "created_at",
                                   "updated_at", "lead_time",     "agreement"};
    return names.contains(heading);
}

std::optional<bool> tickOf(const QString& cell) {
    static const QStringList yes = QString("true t yes y x + ✓ ✔ ✔️ ☑ ☒ ✅ √ on checked present positive pos "
                                           "ja j wahr waar oui vrai si sí sì sim verdadero vero да 是 はい")
                                       .split(u' ');
    static const QStringList no =
        QString(" false f no n - – — ✗ ✘ ☐ ❌ off unchecked absent negative neg nein "
                "falsch nee nej onwaar non faux não falso нет 否 いいえ")
            .split(u' ');
    const QString word = withoutFormulaGuard(cell).toLower();
    bool isNumber = false;
    const double number = QString(word).replace(u',', u'.').toDouble(&isNumber);
    if (isNumber ? number == 1 : yes.contains(word)) {
        return true;
    }
    return isNaWord(cell) || (isNumber ? number == 0 || number == -1 : no.contains(word))
               ? std::optional(false)
               : std::nullopt;
}

std::optional<Split> splitIn(const QString& cell) {
    const auto named = splitAmongWords(cell);
    return named && (named->rest.isEmpty() || named->rest == u"set") ? std::optional(named->split)
                                                                     : std::nullopt;
}

bool isNaWord(const QString& cell) {
    static const QStringList words{"NA", "N/A", "n/a", "<NA>", "NaN", "nan", "#N/A"};
    return words.contains(cell);
}

} // namespace pupil
