// Which of the files in a folder label or split its images.
#include "core/labels/headings.h"
#include "core/labels/label_file.h"
#include "core/labels/sheet_merge.h"
#include "core/tabular/cells.h"
#include "core/tabular/workbook.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace pupil {
namespace {

constexpr qsizetype filesTried = 1000;
constexpr qsizetype filesOfAKind = 200; ///< More in one folder are a file for each image.
constexpr qint64 bytesTried = 2 * tableByteLimit;
constexpr qint64 smallFile = 1 << 20;

QString stemOf(const QString& path) {
    return QFileInfo(path).completeBaseName();
}

QString folderOfFile(const QString& path) {
    return path.left(path.lastIndexOf(u'/') + 1);
}

bool isNeverLabels(const QString& path) {
    static const QRegularExpression hidden(R"((^|/)(\.|~\$))");
    static const QRegularExpression names(
        "readme|licen[cs]e|copying|changelog|citation|credits|attribution|"
        "predict(ed|ions)|^pred(s|ict|iction)?$|verdict|suggest|embedding|bbox|boxes|landmark|keypoint");
    const QString stem = stemOf(path);
    // Pascal VOC has a list for each class beside those of the splits.
    const bool isVocClass = path.contains(u"ImageSets/") && !splitIn(stem);
    return path.contains(hidden) || plainName(stem).contains(names) || isSubmission(stem) || isVocClass;
}

/// The files worth opening, the likeliest first.
QStringList shortlistOf(const QStringList& candidates, const Dataset& dataset, Job& job) {
    QHash<QString, QStringList> kinds;
    QSet<QString> runs;
    for (const QString& path : candidates) {
        if (path.endsWith(u"/run.json")) { // a run lists its images with their labels
            runs << folderOfFile(path);
        } else if (mayBeLabelFile(path)) {
            kinds[folderOfFile(path) + path.sliced(path.lastIndexOf(u'.') + 1)] << path;
        }
    }
    kinds.removeIf([](const auto& kind) { return kind.value().size() > filesOfAKind; });
    QSet<QString> stems;
    for (const Item& item : kinds.isEmpty() ? QList<Item>() : dataset.items) {
        stems << stemOf(item.path) << QFileInfo(item.path).fileName();
    }
    std::vector<std::tuple<bool, qsizetype, QString>> ranked;
    for (const QStringList& paths : std::as_const(kinds)) {
        job.yield();
        for (const QString& path : paths) {
            const bool isLikely = soundsLikeLabels(stemOf(path));
            if ((isLikely || !stems.contains(stemOf(path))) && !runs.contains(folderOfFile(path)) &&
                !isNeverLabels(path)) {
                ranked.emplace_back(!isLikely, path.count(u'/'), path);
            }
        }
    }
    std::ranges::sort(ranked);
    QStringList shortlist;
    for (const auto& [isUnlikely, depth, path] : ranked) {
        shortlist << path;
    }
    return shortlist.mid(0, filesTried);
}

/// Whether the beginning of a file speaks for reading all of it.
bool beginsWell(const QString& path, const PathIndex& images) {
    static const QRegularExpression shapes(
        R"re("(licenses|shapes|segmentation|iscrowd)"\s*:|"images"\s*:\s*\[\s*\{)re");
    static const QRegularExpression cell(R"([^,;|"<>\t\r\n]+)");
    QFile file(path);
    if (!QFileInfo(path).isFile() || !file.open(QIODevice::ReadOnly)) {
        return false;
    }
    const QString head = isWorkbook(path) ? QString() : QTextStream(file.read(smallFile / 4)).readAll();
    if (path.endsWith(u".json", Qt::CaseInsensitive) && head.contains(shapes)) {
        return false;
    }
    if (file.size() <= smallFile || isWorkbook(path) || soundsLikeLabels(stemOf(path))) {
        return true;
    }
    for (const QRegularExpressionMatch& match : cell.globalMatch(head)) {
        const QString text = match.captured().trimmed();
        if (images.find(text).id != PathIndex::Match::none ||
            images.find(text.section(u' ', 0, 0)).id != PathIndex::Match::none) {
            return true;
        }
    }
    return false;
}

/// Whether it is a list of a model's answers, or of boxes or masks.
bool holdsOtherThanLabels(const LabelSheet& sheet) {
    static const QRegularExpression answers(
        "^(pred|predict.*|predlabel|predclass|unfamiliar|suggest.*|probability|prob)$");
    static const QRegularExpression shapes(
        "^(xmin|x1|bboxe?s?|bboxx|boxes|xcenter|encodedpixels|rle|segmentation|regionshapeattributes)$");
    QStringList names;
    std::ranges::transform(sheet.header, std::back_inserter(names), plainName);
    const auto hasAll = [&](const QStringList& all) {
        return std::ranges::all_of(all, [&](const QString& name) { return names.contains(name); });
    };
    return names.indexOf(answers) >= 0 || names.indexOf(shapes) >= 0 ||
           hasAll({"x", "y", "width", "height"}) || hasAll({"x", "y", "w", "h"}) || hasAll({"left", "top"}) ||
           (names.contains(u"confidence") && !soundsLikeLabels(sheet.stem()));
}

/// Whether most of its rows are of these images, or most of the images have a row. Numbers match too easily
/// for the first to be enough.
bool isAboutTheImages(const LabelSheet& sheet, qsizetype learnable) {
    const qsizetype named = sheet.valuesIn(sheet.fileColumn).size();
    const bool coversRows = 2 * sheet.imageRows.size() >= sheet.rows.size();
    const bool isAnnounced =
        sheet.split || fileHeadingOf(sheet.header.value(sheet.fileColumn)) == FileHeading::Image;
    if (sheet.namesAreNumbers && !isAnnounced) {
        return 2 * named >= learnable &&
               (soundsLikeLabels(sheet.stem()) || 10 * (named + 1) >= 9 * sheet.rows.size());
    }
    return named > (sheet.split ? 0 : 1) && (coversRows || 2 * named >= learnable);
}

/// How surely a sheet holds labels, in falling order.
enum class Claim { Announced, Plausible, Doubtful, None };

class ClaimJudge {
public:
    ClaimJudge(const Dataset& dataset, const PathIndex& images, const LabelFileOptions& options)
        : m_dataset(dataset), m_images(images), m_options(options) {}

    [[nodiscard]] Claim claimOf(const ChosenSheet& chosen) const {
        const auto& [sheet, columns] = chosen;
        if (!m_options.column.isEmpty()) {
            return columns.giveLabels() ? Claim::Announced : Claim::None;
        }
        if (columns.label) {
            return claimOf(sheet, columns, *columns.label);
        }
        const bool isAnnounced = soundsLikeLabels(sheet.stem());
        if ((!isAnnounced || (sheet.split && !columns.giveLabels())) && isSortedByRule(sheet)) {
            return Claim::None;
        }
        if (columns.giveLabels()) {
            return isAnnounced ? Claim::Announced : Claim::Plausible;
        }
        const bool mayHaveLabels = std::ranges::any_of(columns.candidates, [&](int column) {
            return labelRankOf(sheet.header[column]) ||
                   (column != columns.group && !isMetadataHeading(sheet.header[column]) &&
                    (holdsNumbers(sheet, column) ? isAnnounced : repeats(sheet, column)));
        });
        return columns.doubt && mayHaveLabels ? Claim::Doubtful : Claim::None;
    }

private:
    static bool repeats(const LabelSheet& sheet, int column) {
        return 4 * sheet.valuesIn(column).size() <= 3 * sheet.imageRows.size();
    }

    /// Whole numbers that stand for classes, as opposed to ages or counts.
    static bool holdsCodes(const LabelSheet& sheet, int column) {
        constexpr qsizetype fewValues = 20;
        const bool isHeaded = !sheet.hasHeader || labelRankOf(sheet.header[column]);
        const bool areFew = sheet.valuesIn(column).size() <= fewValues;
        // A short validation list may have each class only once.
        const bool isHeldOut = sheet.split && sheet.split->split != Split::Train;
        const bool recurs = isHeldOut || repeats(sheet, column);
        return (isHeaded ? areFew || recurs : areFew && recurs) &&
               std::ranges::all_of(sheet.valuesIn(column), [](const QString& cell) {
                   const double number = anyNumberIn(cell).value_or(0);
                   return number == std::floor(number);
               });
    }

    /// Whether the rule already puts most of its images in two or more classes.
    [[nodiscard]] bool isSortedByRule(const LabelSheet& sheet) const {
        QSet<int> classes;
        qsizetype labelled = 0;
        for (const int id : sheet.imageIds) {
            if (const Item* item = m_dataset.find(id); item != nullptr && !item->labels.isEmpty()) {
                classes << item->labels.first();
                ++labelled;
            }
        }
        return classes.size() > 1 && 2 * labelled > sheet.imageIds.size();
    }

    [[nodiscard]] Claim claimOf(const LabelSheet& sheet, const LabelColumns& columns, int column) const {
        const QString& heading = sheet.header[column];
        if (namesKnownClasses(sheet, column, m_dataset, m_images) || followsRule(sheet, column, m_dataset)) {
            return Claim::Announced;
        }
        const bool isHeaded = labelRankOf(heading) || columns.cellsAreWhole;
        const bool isAnnounced = isHeaded || soundsLikeLabels(sheet.stem());
        const bool isBoxes = !sheet.hasHeader && sheet.header.size() >= 6;
        const bool isLegend =
            sheet.namesAreNumbers && !sheet.split && sheet.valuesIn(column).size() == sheet.imageRows.size();
        const bool isMetadata = !isHeaded && isMetadataHeading(heading) &&
                                !(plainName(heading) == u"id" && isAnnounced && repeats(sheet, column));
        if (isBoxes || (isLegend && !holdsNumbers(sheet, column)) || isMetadata ||
            (!isAnnounced && isSortedByRule(sheet))) {
            return Claim::None;
        }
        const Claim claim = isAnnounced ? Claim::Announced : Claim::Plausible;
        if (!holdsNumbers(sheet, column)) {
            return isAnnounced || repeats(sheet, column) ? claim : Claim::None;
        }
        return claimOfNumbers(sheet, column, claim);
    }

    [[nodiscard]] Claim claimOfNumbers(const LabelSheet& sheet, int column, Claim claim) const {
        static const QRegularExpression otherCodes("split|fold|identity|count|size");
        const bool isAnnounced = claim == Claim::Announced;
        if (m_dataset.isNumeric) {
            return claim;
        }
        if (!holdsCodes(sheet, column)) {
            return isAnnounced ? Claim::Doubtful : Claim::None;
        }
        const bool isCoded =
            sheet.hasHeader
                ? std::ranges::all_of(sheet.valuesIn(column),
                                      [](const QString& cell) { return tickOf(cell).has_value(); })
                : repeats(sheet, column) && !plainName(sheet.stem()).contains(otherCodes);
        return isAnnounced || isCoded ? claim : Claim::None;
    }

    const Dataset& m_dataset;
    const PathIndex& m_images;
    const LabelFileOptions& m_options;
};

/// Competitions fill the test set's label column with one made-up value.
bool hasPlaceholders(const ChosenSheet& chosen) {
    const auto& [sheet, columns] = chosen;
    const auto isConstant = [&](int column) { return sheet.valuesIn(column).size() == 1; };
    return sheet.isFor(Split::Test) && sheet.imageRows.size() > 3 && columns.giveLabels() &&
           std::ranges::all_of(columns.label ? QList{*columns.label} : columns.classes, isConstant);
}

/// Leaves the labels to the surest sheets, and to those that add other images.
void keepSurestLabels(QList<ChosenSheet>& sheets, const ClaimJudge& judge) {
    QList<Claim> claims;
    for (const ChosenSheet& chosen : std::as_const(sheets)) {
        claims << (hasPlaceholders(chosen) ? Claim::None : judge.claimOf(chosen));
    }
    QSet<int> labelled;
    for (const Claim claim : {Claim::Announced, Claim::Plausible, Claim::Doubtful, Claim::None}) {
        const QSet<int> before = labelled;
        for (qsizetype i = 0; i < sheets.size(); ++i) {
            auto& [sheet, columns] = sheets[i];
            if (claims[i] != claim) {
                continue;
            }
            const QSet<int> own = sheet.images();
            if (claim == Claim::None || 2 * (own & before).size() > own.size()) {
                columns.dropLabels();
                continue;
            }
            labelled += own;
            if (claim == Claim::Doubtful && columns.label) {
                const QString& name = sheet.header[*columns.label];
                columns.doubt =
                    Error(fill(tr("Column \"%1\" holds numbers that may be labels, or measurements."), name),
                          fill(tr("To predict them, make the labels numbers (--label-number). If each is a "
                                  "class, choose the column (--label-column \"%1\")."),
                               name),
                          Error::Kind::Ambiguous)
                        .about(sheet.path);
            }
        }
    }
}

/// What the files of one way to split have in common. Empty if the name of this one gives no split.
QString familyOf(const LabelSheet& sheet) {
    const auto named = splitAmongWords(sheet.stem());
    return named ? folderOfFile(sheet.path) + named->rest : QString();
}

/// "val_list" or "test_fold1" says where its images belong, and "test_errors" does not.
bool listsASplit(const LabelSheet& sheet) {
    static const QRegularExpression plain(
        R"(^(\d|v|fold|split|set|list|file|name|id|im(g|age)|meta|data|info|s)*$)");
    return sheet.split && (!sheet.sheet.isEmpty() || splitAmongWords(sheet.stem())) &&
           sheet.split->rest.contains(plain);
}

bool isOfUse(const ChosenSheet& chosen) {
    const auto& [sheet, columns] = chosen;
    const bool isClear = !sheet.imageIds.contains(PathIndex::Match::several);
    return columns.giveLabels() || columns.doubt ||
           (isClear && (columns.giveSplit() || columns.group || listsASplit(sheet)));
}

/// Lists such as train1, val1, train2, val2... are several ways to split: only the widest is kept, or the
/// first.
void keepOneWayToSplit(QList<ChosenSheet>& sheets) {
    QMap<QString, QSet<int>> families;
    for (const auto& [sheet, columns] : std::as_const(sheets)) {
        families[familyOf(sheet)] += sheet.images();
    }
    families.remove({});
    QStringList names = families.keys();
    std::ranges::stable_sort(names, std::greater(),
                             [&](const QString& name) { return families.value(name).size(); });
    QSet<int> placed;
    QSet<QString> spare;
    for (const QString& name : std::as_const(names)) {
        placed.intersects(families[name]) ? void(spare << name) : void(placed += families[name]);
    }
    for (auto& [sheet, columns] : sheets) {
        if (spare.contains(familyOf(sheet))) {
            sheet.split.reset();
        }
    }
}

/// A list of test ids that merely repeats the numbers of the training images is of images that are not here.
void dropListsOfAbsentImages(QList<ChosenSheet>& sheets) {
    QHash<QString, QSet<int>> training;
    for (const auto& [sheet, columns] : std::as_const(sheets)) {
        training[familyOf(sheet)] += sheet.isFor(Split::Train) ? sheet.images() : QSet<int>();
    }
    sheets.removeIf([&](const ChosenSheet& chosen) {
        const LabelSheet& sheet = chosen.sheet;
        return sheet.isFor(Split::Test) &&
               2 * (sheet.images() & training.value(familyOf(sheet))).size() > sheet.images().size();
    });
}

/// Where a label file has numbers for the rule's classes, as in "cat/1.jpg 0", the names are kept.
void nameTheCodes(LabelFile& merged, const Dataset& dataset) {
    QHash<QString, QString> names;
    QSet<QString> used;
    qsizetype agreeing = 0;
    for (const auto& [id, entry] : merged.entries.asKeyValueRange()) {
        const Item* item = dataset.find(id);
        if (entry.labels.size() == 1 && item->labels.size() == 1 && item->origin == Origin::Rule) {
            const QString& name = dataset.classes[item->labels.first()].name;
            if (!anyNumberIn(entry.labels.first()) ||
                *names.tryInsert(entry.labels.first(), name).iterator != name) {
                return;
            }
            used << name;
            ++agreeing;
        }
    }
    if (dataset.isNumeric || names.size() < 2 || used.size() < names.size() || agreeing == names.size()) {
        return;
    }
    for (LabelEntry& entry : merged.entries) {
        for (QString& label : entry.labels) {
            label = names.value(label, label);
        }
    }
}

/// Whether the label file says anything that the rules do not, short of holding out every image.
bool addsAnything(const LabelFile& merged, const Dataset& dataset) {
    const auto isOnlyHeldOut = [](const LabelEntry& entry) {
        return !entry.hasLabels() && entry.split > Split::Train;
    };
    if (std::ranges::count_if(merged.entries, isOnlyHeldOut) == dataset.items.size()) {
        return false;
    }
    return merged.doubt || std::ranges::any_of(merged.entries.keys(), [&](int id) {
               const LabelEntry entry = merged.entries[id];
               const Item* item = dataset.find(id);
               return entry.split || !entry.group.isEmpty() ||
                      (entry.hasLabels() &&
                       (item->origin != Origin::Rule || entry.labels != dataset.namesOf(item->labels)));
           });
}

QList<LabelSheet> sheetsAmong(const QStringList& shortlist, const Dataset& dataset, const PathIndex& images,
                              const LabelFileOptions& options, Job& job) {
    const qsizetype learnable = std::ranges::count_if(dataset.items, std::not_fn(&Item::isInTestFolder));
    QList<LabelSheet> sheets;
    qint64 bytes = 0;
    for (qsizetype done = 0; const QString& name : shortlist) {
        job.report(tr("Looking for label files"), done++, shortlist.size());
        const QString path = dataset.root + u'/' + name;
        const qint64 size = QFileInfo(path).size();
        if (size > tableByteLimit || bytes + size > bytesTried) {
            continue;
        }
        const bool isWorthReading = beginsWell(path, images);
        bytes += isWorthReading ? size : std::min(size, smallFile);
        try {
            sheets << (isWorthReading ? readLabelSheets(path, dataset, images, options, job)
                                      : QList<LabelSheet>());
        } catch (const Error&) {
            continue; // most files are about something else
        }
    }
    sheets.removeIf([&](const LabelSheet& sheet) {
        return holdsOtherThanLabels(sheet) || !isAboutTheImages(sheet, learnable);
    });
    return sheets;
}

} // namespace

LabelFile findLabelFiles(const QStringList& candidates, const Dataset& dataset,
                         const LabelFileOptions& options, Job& job) {
    const QStringList shortlist = shortlistOf(candidates, dataset, job);
    if (shortlist.isEmpty()) {
        return {};
    }
    const PathIndex images(dataset.items);
    QList<ChosenSheet> sheets =
        chooseColumns(sheetsAmong(shortlist, dataset, images, options, job), dataset, images, options);
    dropListsOfAbsentImages(sheets);
    keepSurestLabels(sheets, ClaimJudge(dataset, images, options));
    sheets.removeIf([](const ChosenSheet& chosen) { return !isOfUse(chosen); });
    keepOneWayToSplit(sheets);
    sheets.removeIf([](const ChosenSheet& chosen) { return !isOfUse(chosen); });
    LabelFile merged = mergeSheets(sheets, dataset, images, options, job);
    nameTheCodes(merged, dataset);
    return addsAnything(merged, dataset) ? merged : LabelFile();
}

} // namespace pupil
