#include "core/dataset/proposal.h"

#include "core/dataset/split.h"

#include <QSet>

#include <algorithm>

namespace pupil {
namespace {

using Kind = LabelRule::Kind;

/// Paths from all over the scan. A test folder often has no labels, so it has no say.
QStringList sampleOf(const Scan& scan, bool splitFolders) {
    const qsizetype stride = scan.pictures.size() / 10'000 + 1;
    QStringList sample;
    for (qsizetype i = 0; i < scan.pictures.size(); i += stride) {
        const auto folder = splitFolders ? splitFolderOf(scan.pictures[i].path) : std::nullopt;
        if (!folder || folder->split != Split::Test) {
            sample << scan.pictures[i].path;
        }
    }
    return sample;
}

/// IMG_0012.jpg and DSC_0013.jpg are two cameras, not two classes.
bool isCameraPrefix(const QString& label) {
    static const QRegularExpression prefix(
        R"(^_?(clip|img|mg|dsc[fn]?|pxl|dji|gopr|mvimg|vid|screenshot|whatsapp|pasted|p?\d{8})(\W|_|$))",
        QRegularExpression::CaseInsensitiveOption);
    return prefix.match(label).hasMatch();
}

/// How many of the paths a rule labels, or 0 if its labels do not look like classes.
qsizetype coverage(const LabelRule& rule, const QStringList& paths, bool splitFolders) {
    const Labeller labeller(rule, {}, splitFolders);
    QSet<QString> classes;
    qsizetype labelled = 0;
    for (const QString& path : paths) {
        const Capture capture = labeller.capture(path);
        const auto folder = splitFolders ? splitFolderOf(path) : std::nullopt;
        const QString label = Labeller::labelAt(path, capture);
        if (capture.length > 0 && (!folder || folder->start != capture.start) &&
            (rule.kind != Kind::NameRegex || !isCameraPrefix(label))) {
            classes.insert(label);
            ++labelled;
        }
    }
    // Folders are made on purpose, however small. A part of a name is a class only if it recurs.
    const bool recurs = rule.kind != Kind::NameRegex || labelled >= 2 * classes.size();
    return classes.size() >= 2 && recurs && 2 * labelled >= paths.size() ? labelled : 0;
}

} // namespace

LabelRule proposeLabelRule(const Scan& scan) {
    const bool splitFolders = hasSplitFolders(scan.pictures);
    const QStringList sample = sampleOf(scan, splitFolders);
    const QList<LabelRule> byFolder{{.kind = Kind::ParentFolder},
                                    {.kind = Kind::FolderAtLevel, .level = 1},
                                    {.kind = Kind::FolderAtLevel, .level = 2},
                                    {.kind = Kind::FolderAtLevel, .level = 3}};
    for (const LabelRule& rule : byFolder) {
        if (coverage(rule, sample, splitFolders) > 0) {
            return rule;
        }
    }
    const QStringList patterns{
        R"(^(.+)_\d+\.\w+$)",                     // great_pyrenees_12.jpg
        R"(^(.*[^\d ._(-])[ ._(-]*\d+\)?\.\w+$)", // cat.12.jpg, cat (12).jpg, cat12.jpg
        R"(^\d+[ ._-]+(.+)\.\w+$)",               // 0012_cat.jpg
        R"(^([^ ._-]+)[ _-])",                    // cat_a81f.jpg
    };
    LabelRule best;
    qsizetype bestCoverage = 0;
    for (const QString& pattern : patterns) {
        const LabelRule rule{.kind = Kind::NameRegex, .pattern = pattern};
        // A looser pattern has to do clearly better, or it would turn a few stray files into classes.
        if (const qsizetype covered = coverage(rule, sample, splitFolders); covered > bestCoverage * 5 / 4) {
            best = rule;
            bestCoverage = covered;
        }
    }
    return best;
}

} // namespace pupil
