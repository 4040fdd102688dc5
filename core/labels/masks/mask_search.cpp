#include "core/labels/masks/mask_search.h"

#include "core/annotations/masks.h"
#include "core/base/csv.h"
#include "core/dataset/stacks.h"
#include "core/imaging/decode.h"
#include "core/labels/masks/mask_pairs.h"
#include "core/labels/masks/mask_values.h"

#include <QDir>

#include <set>

namespace pupil {
namespace {

using Areas = std::map<MaskValue, Mask>;

constexpr int usualIgnoredValue = 255;
constexpr int smallNumber = 40;

bool isZero(const MaskValue& value) {
    return value.number == 0;
}

/// A line for each value, from 0.
QStringList classNamesAmong(const QStringList& files) {
    const auto list = std::ranges::find_if(files, [](const QString& file) {
        return QStringList{"classes.txt", "codes.txt", "class_names.txt"}.contains(
            QFileInfo(file).fileName().toLower());
    });
    QStringList names = list == files.end() ? QStringList() : readTableText(*list).split(u'\n');
    for (QString& name : names) {
        name = name.trimmed() == u"_background_" ? QString(backgroundClass) : name.trimmed();
    }
    names.removeAll("__ignore__"); // LabelMe lists it before the value 0
    return names;
}

class MaskSearch {
public:
    MaskSearch(const Scan& scan, Job& job) : m_scan(scan), m_job(job) {}

    void read(const QList<MaskPair>& pairs) {
        QList<MaskValue> usual;
        QSet<int> incomplete;
        for (qsizetype done = 0; const auto& [file, image] : pairs) {
            m_job.report(tr("Reading the masks"), done++, pairs.size());
            if (const std::optional<Areas> areas = areasFor(file, image, usual)) {
                m_files[image] << *areas;
            } else {
                incomplete << image;
            }
        }
        m_files.removeIf([&](const auto& entry) { return incomplete.contains(entry.key()); });
    }

    /// With no word from the user, 255 beside small numbers is unknown, as it is in Pascal VOC and
    /// Cityscapes, and so is 65535.
    void ignore(std::optional<int> value) {
        const auto has = [](const Areas& areas, int low, int high) {
            return std::ranges::any_of(areas | std::views::keys, [=](const MaskValue& own) {
                return own.number >= low && own.number <= high;
            });
        };
        const auto all = m_files | std::views::join;
        if (!value && std::ranges::none_of(all, [&](const Areas& areas) { return has(areas, 254, 254); }) &&
            std::ranges::any_of(all, [&](const Areas& areas) {
                return has(areas, 1, smallNumber) && has(areas, usualIgnoredValue, usualIgnoredValue);
            })) {
            value = usualIgnoredValue;
            m_remarks << tr("In the masks, the value 255 is taken for unknown pixels. It can be a class "
                            "(--ignore-value -1).");
        }
        constexpr int highestNumber = 65'535;
        for (Areas& areas : all) {
            const int unknown = value.value_or(has(areas, 1, smallNumber) ? highestNumber : -1);
            std::erase_if(areas,
                          [&](const auto& area) { return unknown >= 0 && area.first.number == unknown; });
            for (const MaskValue& own : areas | std::views::keys) {
                m_values.insert(own);
            }
        }
    }

    FoundBoxes finish(AnnotationKind kind, const QStringList& names) {
        const Reading reading = readingFor(kind);
        m_names = names;
        FoundBoxes found;
        for (const auto& [image, files] : m_files.asKeyValueRange()) {
            m_job.yield();
            QList<NamedBox> boxes = reading == Reading::FileIsObject
                                        ? objectsOf(files, m_scan.images[image].size)
                                        : masksOf(files.first(), reading);
            note(QT_TR_NOOP("Images with several masks, of which the first counts: %1, such as \"%2\"."),
                 reading != Reading::FileIsObject && files.size() > 1 ? m_scan.images[image].path
                                                                      : QString());
            const bool isKnown = !boxes.isEmpty();
            if (kind == AnnotationKind::Boxes) {
                boxes.removeIf([](const NamedBox& box) { return box.isCrowd; });
                std::ranges::for_each(boxes, [](NamedBox& box) { box.mask = {}; });
            }
            found.entries[image].setPlaces(
                kind, {.origin = isKnown ? Origin::LabelFile : Origin::Rule, .boxes = boxes});
        }
        for (const auto& [text, cases] : m_flaws.asKeyValueRange()) {
            found.warnings << fill(text, cases.first, cases.second);
        }
        found.warnings += m_remarks;
        return found;
    }

private:
    enum class Reading { ValueIsClass, ValueIsObject, AreaIsObject, FileIsObject };

    void note(const char* text, const QString& example) {
        if (!example.isEmpty()) {
            auto& [count, first] = m_flaws[tr(text)];
            first = count++ == 0 ? example : first;
        }
    }

    std::optional<Areas> areasFor(const QString& file, int image, QList<MaskValue>& usual) try {
        const QString name = QDir(m_scan.root).relativeFilePath(file);
        if (image < 0) {
            note(QT_TR_NOOP("Masks left out because no one image has their name: %1, such as \"%2\"."), name);
            return {};
        }
        const MaskAreas own = areasInFile(file, usual);
        if (const QSize size = m_scan.images[image].size; own.size != size) {
            note(QT_TR_NOOP("Masks left out because they have another size than their images: %1, such as "
                            "%2. Save them at that size."),
                 fill(tr("\"%1\", with %2 x %3 pixels in place of %4 x %5"), name, own.size.width(),
                      own.size.height(), size.width(), size.height()));
            return {};
        }
        return own.areas;
    } catch (const Error& error) {
        note(QT_TR_NOOP("Masks left out because they cannot be read: %1, such as %2"), error.message());
        return {};
    }

    [[nodiscard]] Reading readingFor(AnnotationKind kind) const {
        qsizetype files = 0;
        qsizetype values = 0;
        qsizetype parts = 0;
        qsizetype most = 0;
        qsizetype gaps = 0; // files in which the numbers do not count up from 1
        for (const Areas& areas : m_files | std::views::join) {
            const qsizetype before = values;
            for (const auto& [value, mask] : areas) {
                values += isZero(value) ? 0 : 1;
                parts += isZero(value) ? 0 : partsOf(mask).size();
            }
            ++files;
            most = std::max(most, values - before);
            gaps += !areas.empty() && areas.rbegin()->first.number != values - before ? 1 : 0;
        }
        if (most <= 1 && files > m_files.size()) {
            return Reading::FileIsObject;
        }
        const bool wantsObjects = kind != AnnotationKind::Masks;
        const bool countsUp = most >= (wantsObjects ? 2 : 9) && 10 * gaps <= files;
        const bool isSaidSo = m_scan.annotations.value_or(AnnotationFormats()).masks == MaskKind::LabelImages;
        if (2 * parts <= 3 * values && (isSaidSo || countsUp || (wantsObjects && most >= 9))) {
            return Reading::ValueIsObject;
        }
        return wantsObjects ? Reading::AreaIsObject : Reading::ValueIsClass;
    }

    [[nodiscard]] QString nameOf(const MaskValue& value) const {
        // Palettes that were made anew for each file have only their colours in common.
        const auto isRival = [&](const MaskValue& other) {
            return other.number == value.number && other.colour != value.colour;
        };
        const bool goesByColour =
            value.colour >= 0 && (value.number < 0 || std::ranges::any_of(m_values, isRival));
        if (const QString name = m_names.value(value.number); !goesByColour && !name.isEmpty()) {
            return name;
        }
        if (m_values.size() <= 2 && std::ranges::any_of(m_values, isZero)) {
            return isZero(value) ? QString(backgroundClass) : tr("foreground");
        }
        return goesByColour ? QString::asprintf("#%06x", value.colour) : toText(value.number);
    }

    [[nodiscard]] QList<NamedBox> masksOf(const Areas& areas, Reading reading) const {
        QList<NamedBox> boxes;
        for (const auto& [value, mask] : areas) {
            if (reading == Reading::ValueIsClass || isZero(value)) {
                boxes << boxAround({.runs = mask.runs, .value = value},
                                   reading == Reading::ValueIsClass ? nameOf(value) : backgroundClass);
                boxes.last().isCrowd = true;
                continue;
            }
            const bool hasClass = reading == Reading::AreaIsObject && m_values.size() > 2;
            for (const Mask& part : reading == Reading::AreaIsObject ? partsOf(mask) : QList{mask}) {
                boxes << boxAround(part, hasClass ? nameOf(value) : tr("object"));
            }
        }
        return boxes;
    }

    [[nodiscard]] static QList<NamedBox> objectsOf(const QList<Areas>& files, QSize image) {
        cv::Mat1i owners(image.height(), image.width(), 0);
        for (int number = 0; const Areas& areas : files) {
            ++number;
            for (const auto& [value, mask] : areas) {
                paint(owners, QRect({}, image), isZero(value) ? Mask() : mask, number);
            }
        }
        QList<NamedBox> boxes;
        for (const auto& [number, mask] : masksIn(owners)) {
            boxes << boxAround(mask, number == 0 ? QString(backgroundClass) : tr("object"));
            boxes.last().isCrowd = number == 0;
        }
        return boxes;
    }

    const Scan& m_scan;
    Job& m_job;
    QMap<int, QList<Areas>> m_files; ///< By image id.
    std::set<MaskValue> m_values;
    QStringList m_names;
    QMap<QString, std::pair<qsizetype, QString>> m_flaws;
    QStringList m_remarks;
};

} // namespace

FoundBoxes findMasks(const Scan& scan, const DatasetRules& rules, const Dataset& dataset,
                     const QStringList& otherFiles, AnnotationKind kind, Job& job) {
    const bool hasFolder = !rules.maskFolder.isEmpty();
    QStringList masks = hasFolder ? listFiles(rules.maskFolder, job).files : QStringList();
    QStringList others;
    for (const auto& [folder, files] :
         {std::pair(rules.maskFolder, masks), std::pair(scan.root, otherFiles)}) {
        for (const QString& file : files) {
            others << folder + u'/' + file;
        }
    }
    masks.removeIf(std::not_fn(hasImageExtension));
    MaskSearch search(scan, job);
    search.read(hasFolder ? maskPairsOf(rules.maskFolder, masks, wholeFilesOf(dataset).items)
                          : maskPairsIn(scan, job));
    search.ignore(rules.ignoredValue);
    return search.finish(kind, classNamesAmong(others));
}

} // namespace pupil
