#include "core/labels/boxes/box_search.h"

#include "core/base/csv.h"
#include "core/base/files.h"
#include "core/dataset/stacks.h"
#include "core/labels/boxes/box_intake.h"
#include "core/labels/boxes/box_table.h"
#include "core/labels/headings.h"

#include <QDir>
#include <QRegularExpression>

namespace pupil {
namespace {

constexpr qint64 boxFileByteLimit = qint64{1} << 30;

QString folderPart(const QString& path) {
    return path.first(path.lastIndexOf(u'/') + 1);
}

QString namePart(const QString& path) {
    return QFileInfo(path).completeBaseName().normalized(QString::NormalizationForm_C).toLower();
}

/// What an image and its annotation file share: their name, in folders that are the same but for those which
/// only say what kind of file they hold.
QString pairingKey(const QString& path) {
    static const QStringList kinds{"labels", "label", "annotations", "annotation",
                                   "annots", "xml",   "xmls",        "json"};
    QStringList folders = folderPart(path).toLower().split(u'/');
    folders.removeIf([](const QString& name) { return isContainer(name) || kinds.contains(name); });
    return folders.join(u'/') + namePart(path);
}

class BoxSearch {
public:
    BoxSearch(const QStringList& candidates, const Dataset& dataset, Job& job)
        : m_candidates(candidates), m_dataset(dataset), m_job(job), m_images(dataset.items),
          m_intake(dataset) {}

    FoundBoxes find() {
        const QString format = m_dataset.annotations.shapes.format;
        const auto bytesTo = [](auto read) {
            return [read](const QString& path) { return read(readFile(path, boxFileByteLimit)); };
        };
        if (format == u"yolo") {
            takeYolo();
        } else if (format == u"pascal-voc") {
            takeEach(filesEndingIn(".xml"), bytesTo(readVoc));
        } else if (format == u"labelme") {
            takeEach(filesEndingIn(".json"), bytesTo(readLabelMe));
        } else if (format == u"box-table") {
            takeLists(".csv", [this](const QString& path) { return readBoxTable(path, m_images, m_job); });
        } else {
            format == u"coco" ? takeLists(".json", bytesTo(readCoco)) : takeLists(".xml", bytesTo(readCvat));
        }
        FoundBoxes found = m_intake.finish(m_job);
        found.files = m_lists;
        return found;
    }

private:
    using Reader = std::function<QList<BoxRecord>(const QString& path)>;

    [[nodiscard]] QStringList filesEndingIn(const QString& extension) const {
        QStringList files = m_candidates;
        files.removeIf([&](const QString& path) { return !path.endsWith(extension, Qt::CaseInsensitive); });
        return files;
    }

    /// What `read` makes of a file, or nothing if that fails.
    template <class Read>
    auto tried(const QString& file, const Read& read) -> decltype(read(file)) try {
        return read(m_dataset.root + u'/' + file);
    } catch (const Error& error) {
        m_intake.noteUnreadable(file, error);
        return {};
    }

    /// Files that are named as their images are. The name inside such a file is often an earlier one.
    void takeEach(const QStringList& files, const Reader& read) {
        QSet<QString> annotated;
        std::ranges::for_each(files, [&](const QString& file) { annotated << pairingKey(file); });
        QMultiHash<QString, int> byKey;
        QMultiHash<QString, int> byName; // of the images that have no file of their own
        for (const Item& item : m_dataset.items) {
            byKey.insert(pairingKey(item.path), item.id);
            if (!annotated.contains(pairingKey(item.path))) {
                byName.insert(namePart(item.path), item.id);
            }
        }
        for (qsizetype done = 0; const QString& file : files) {
            m_job.report(tr("Reading the boxes"), done++, files.size());
            for (const BoxRecord& record : tried(file, read)) {
                const bool isPaired = byKey.contains(pairingKey(file));
                const auto [first, end] =
                    isPaired ? byKey.equal_range(pairingKey(file)) : byName.equal_range(namePart(file));
                const int named = m_images.find(record.image).id;
                int id = first == end ? PathIndex::Match::none : PathIndex::Match::several;
                if (first != end && std::next(first) == end) {
                    id = *first;
                } else if (named >= 0 &&
                           (isPaired || byName.contains(namePart(m_dataset.find(named)->path), named))) {
                    id = named;
                }
                const bool isMisnamed = id >= 0 && !record.image.isEmpty() &&
                                        namePart(QString(record.image).replace(u'\\', u'/')) !=
                                            namePart(m_dataset.find(id)->path);
                m_intake.note(
                    QT_TR_NOOP("Annotation files that name another image inside: %1, such as \"%2\". They "
                               "go with the image that they are named as."),
                    file, isMisnamed ? 1 : 0);
                m_intake.take(file, record, id, record.size == QSizeF(1, 1));
            }
        }
    }

    /// Files that are about many images. Those of different splits may have the same names.
    void takeLists(const QString& extension, const Reader& read) {
        for (const QString& file : filesEndingIn(extension)) {
            m_job.report(tr("Reading the boxes"));
            const std::optional<NamedSplit> named = splitAmongWords(QFileInfo(file).completeBaseName());
            QList<Item> ofSplit = m_dataset.items;
            ofSplit.removeIf([&](const Item& item) {
                return !named || !item.splitFolder || item.splitFolder->split != named->split;
            });
            const PathIndex own(ofSplit);
            const QList<BoxRecord> records = tried(file, [&](const QString& path) {
                return arePredictions(readFile(path, boxFileByteLimit)) ? QList<BoxRecord>() : read(path);
            });
            for (const BoxRecord& record : records) {
                int id = m_images.findWhole(folderPart(file) + record.image).id;
                id = id >= 0 ? id : own.find(record.image).id;
                id = id >= 0 ? id : m_images.find(record.image).id;
                m_intake.take(file, record, id, record.size == QSizeF(1, 1));
                if (named) {
                    m_intake.place(id, named->split);
                }
            }
            m_lists += QStringList(records.isEmpty() ? 0 : 1, file);
        }
    }

    /// `place` is a folder or a list of images. It may begin with folders of another machine.
    void placeYolo(const QString& description, QString place, Split split) {
        const QDir root(m_dataset.root);
        QStringList parts = place.replace(u'\\', u'/').split(u'/', Qt::SkipEmptyParts);
        parts.removeIf([](const QString& part) { return part == u"." || part == u".."; });
        while (!parts.isEmpty() && !root.exists(folderPart(description) + parts.join(u'/'))) {
            parts.removeFirst();
        }
        const QString path = folderPart(description) + parts.join(u'/');
        if (QFileInfo(root.filePath(path)).isFile()) {
            for (const QString& line : tried(path, readTableText).split(u'\n')) {
                m_intake.place(m_images.find(line.trimmed()).id, split);
            }
        }
        for (const Item& item : parts.isEmpty() ? QList<Item>() : m_dataset.items) {
            if (item.path.startsWith(path + u'/')) {
                m_intake.place(item.id, split);
            }
        }
    }

    void takeYolo() {
        QMap<int, QString> names;
        for (const QString& file : filesEndingIn(".yaml") + filesEndingIn(".yml")) {
            const YoloDescription own =
                tried(file, [](const QString& path) { return readYoloDescription(readTableText(path)); });
            names = names.isEmpty() ? own.names : names;
            // An image that is listed for training too cannot validate.
            for (const auto& [key, split] : {std::pair("train", Split::Train), std::pair("val", Split::Valid),
                                             std::pair("test", Split::Test)}) {
                for (const QString& place : own.splits.value(key)) {
                    placeYolo(file, place, split);
                }
            }
        }
        QStringList files = filesEndingIn(".txt");
        const auto listsClasses = [](const QString& file) { return namePart(file) == u"classes"; };
        for (const QString& file : files + filesEndingIn(".names")) {
            if (names.isEmpty() && (listsClasses(file) || file.endsWith(u".names"))) {
                for (const QString& line : tried(file, readTableText).trimmed().split(u'\n')) {
                    names.insert(static_cast<int>(names.size()), line.trimmed());
                }
            }
        }
        files.removeIf([&](const QString& file) {
            static const QRegularExpression prose("^(readme|licen[cs]e|notes)");
            return (listsClasses(file) || namePart(file).contains(prose) || splitIn(namePart(file))) &&
                   m_images.find(namePart(file)).id == PathIndex::Match::none;
        });
        takeEach(files, [&](const QString& path) {
            return QList{readYolo(QFileInfo(path).size() == 0 ? QString() : readTableText(path), names)};
        });
    }

    const QStringList& m_candidates;
    const Dataset& m_dataset;
    Job& m_job;
    PathIndex m_images;
    BoxIntake m_intake;
    QStringList m_lists;
};

} // namespace

FoundBoxes findBoxes(const QStringList& candidates, const Dataset& dataset, Job& job, AnnotationKind kind) {
    Dataset present = wholeFilesOf(dataset);
    present.annotated = kind;
    present.items.removeIf([](const Item& item) { return item.missing; });
    return BoxSearch(candidates, present, job).find();
}

} // namespace pupil
