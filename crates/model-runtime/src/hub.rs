//! Files from the Hugging Face hub, kept in the cache that its other clients use.

use std::env;
use std::fs;
use std::io::{self, ErrorKind, Read, Write};
use std::path::PathBuf;
use std::time::Duration;

use atomic_file::AtomicFile;
use sha2::{Digest, Sha256};
use ureq::http::{Method, Request, Response};
use ureq::tls::{RootCerts, TlsConfig};

use crate::{Error, Progress, Step, Unit};

/// One file of a model at a pinned revision.
#[derive(Clone, Copy, Debug)]
pub struct HubFile<'a> {
    /// The model, such as `facebook/bart-base`.
    pub repository: &'a str,
    /// The commit's hash.
    pub revision: &'a str,
    /// The file's name.
    pub name: &'a str,
    /// What the file must hash to.
    pub sha256: &'a str,
}

/// Where downloads come from, and where they are kept.
pub struct Hub {
    endpoint: String,
    cache: PathBuf,
    token: Option<String>,
    offline: bool,
}

impl Hub {
    /// Follows `HF_ENDPOINT`, `HF_TOKEN`, `HF_HUB_OFFLINE`, `HF_HUB_CACHE` and `HF_HOME`.
    pub fn from_env() -> Result<Self, Error> {
        let text = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let path = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let user_cache =
            || path("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")));
        let home = || path("HF_HOME").or_else(|| Some(user_cache()?.join("huggingface")));
        let is_true = |value: String| ["1", "on", "yes", "true"].contains(&&*value.to_lowercase());
        Ok(Self {
            endpoint: text("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into()),
            cache: path("HF_HUB_CACHE")
                .or_else(|| Some(home()?.join("hub")))
                .ok_or(Error::NoCache)?,
            token: text("HF_TOKEN"),
            offline: text("HF_HUB_OFFLINE").is_some_and(is_true),
        })
    }

    /// The folder of the cache that holds a model's files at a revision.
    pub fn folder(&self, repository: &str, revision: &str) -> PathBuf {
        self.model_folder(repository).join("snapshots").join(revision)
    }

    /// The file's path in the cache. The network is used only if it is not there yet.
    pub fn fetch(&self, file: HubFile<'_>, progress: &Progress) -> Result<PathBuf, Error> {
        let HubFile { repository, revision, name, sha256 } = file;
        self.cached_or_downloaded(repository, revision, name, Some(sha256), progress)
    }

    /// As [`fetch`](Self::fetch), for a file whose hash we do not know. `None` if the model has no
    /// such file.
    pub fn fetch_unpinned(
        &self,
        repository: &str,
        revision: &str,
        name: &str,
        progress: &Progress,
    ) -> Result<Option<PathBuf>, Error> {
        match self.cached_or_downloaded(repository, revision, name, None, progress) {
            Err(Error::Download { source, .. }) if source.kind() == ErrorKind::NotFound => Ok(None),
            result => result.map(Some),
        }
    }

    /// The commit of a model's main branch, as the cache has it or else as the hub says when asked
    /// for the file `name`. `None` if the hub has no such model, or will not show it.
    pub fn main_revision(&self, repository: &str, name: &str) -> Result<Option<String>, Error> {
        let is_commit =
            |text: &&str| text.len() == 40 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        let references = self.model_folder(repository).join("refs");
        let path = references.join("main");
        if let Some(known) = fs::read_to_string(&path).ok().as_deref().filter(is_commit) {
            return Ok(Some(known.to_owned()));
        }
        if self.offline {
            return Err(Error::Offline { path });
        }
        let url = self.url(repository, "main", name);
        let response = match self.ask(Method::HEAD, &url) {
            Err(ureq::Error::StatusCode(401 | 403 | 404)) => return Ok(None),
            result => result.map_err(|error| Error::Download { url, source: error.into_io() })?,
        };
        let header = response.headers().get("x-repo-commit").and_then(|value| value.to_str().ok());
        let Some(commit) = header.filter(is_commit) else { return Ok(None) };
        fs::create_dir_all(&references).map_err(Error::at(&references))?;
        atomic_file::write(&path, commit).map_err(Error::at(&path))?;
        Ok(Some(commit.to_owned()))
    }

    fn model_folder(&self, repository: &str) -> PathBuf {
        self.cache.join(format!("models--{}", repository.replace('/', "--")))
    }

    fn url(&self, repository: &str, revision: &str, name: &str) -> String {
        format!("{}/{repository}/resolve/{revision}/{name}", self.endpoint.trim_end_matches('/'))
    }

    fn cached_or_downloaded(
        &self,
        repository: &str,
        revision: &str,
        name: &str,
        sha256: Option<&str>,
        progress: &Progress,
    ) -> Result<PathBuf, Error> {
        let folder = &self.folder(repository, revision);
        let path = folder.join(name);
        if path.is_file() {
            return Ok(path);
        }
        if self.offline {
            return Err(Error::Offline { path });
        }
        fs::create_dir_all(folder).map_err(Error::at(folder))?;
        // Processes that start together take turns, so that only the first downloads.
        let lock = atomic_file::lock_folder(folder).map_err(Error::at(folder))?;
        if path.is_file() {
            return Ok(path);
        }
        if lock.is_some() {
            atomic_file::remove_drafts(folder);
        }
        let url = self.url(repository, revision, name);
        let failed = |source| Error::Download { url: url.clone(), source };
        let body = self.ask(Method::GET, &url).map(Response::into_body).map_err(|error| {
            failed(match error {
                ureq::Error::StatusCode(404) => io::Error::new(ErrorKind::NotFound, error),
                _ => error.into_io(),
            })
        })?;
        let (task, total) = (format!("downloading {repository}: {name}"), body.content_length());

        let mut draft = AtomicFile::create(&path).map_err(Error::at(folder))?;
        let (mut body, mut buffer) = (body.into_reader(), vec![0; 1 << 18]);
        let (mut hash, mut done) = (Sha256::new(), 0);
        while let count @ 1.. = body.read(&mut buffer).map_err(failed)? {
            hash.update(&buffer[..count]);
            draft.write_all(&buffer[..count]).map_err(Error::at(folder))?;
            done += count as u64;
            if let Some(total) = total {
                progress.step(Step { task: &task, done, total, unit: Unit::Bytes });
            }
        }
        let found = hex::encode(hash.finalize());
        if let Some(expected) = sha256.filter(|&expected| expected != found) {
            return Err(Error::Checksum { url, expected: expected.into(), found });
        }
        draft.commit().map_err(Error::at(folder))?;
        Ok(path)
    }

    fn ask(&self, method: Method, url: &str) -> Result<Response<ureq::Body>, ureq::Error> {
        // A commit is named by the hub's own answer, and not by where that redirects to.
        let max_redirects = if method == Method::HEAD { 0 } else { 10 };
        // The system's roots, so that a network with a private authority works.
        let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier);
        let config = ureq::Agent::config_builder()
            .tls_config(tls.build())
            .max_redirects(max_redirects)
            .timeout_connect(Some(Duration::from_secs(20)))
            .timeout_per_read(Some(Duration::from_secs(120)));
        let mut request = Request::builder().method(method).uri(url);
        if let Some(token) = &self.token {
            request = request.header("Authorization", format!("Bearer {}", token.trim()));
        }
        config.build().new_agent().run(request.body(())?)
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader};
    use std::net::TcpListener;
    use std::path::Path;
    use std::thread::{self, JoinHandle};

    use super::*;

    const FILE: HubFile<'_> = HubFile {
        repository: "some/model",
        revision: "abc",
        name: "weights.bin",
        // Of the five bytes `hello`.
        sha256: "2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824",
    };

    /// A hub on this machine that answers one request, and then gives back what it was asked.
    fn hub(cache: &Path, status: &'static str, body: &'static str) -> (Hub, JoinHandle<String>) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let endpoint = format!("http://{}/", listener.local_addr().unwrap());
        let server = thread::spawn(move || {
            let (mut stream, _) = listener.accept().unwrap();
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            write!(stream, "HTTP/1.1 {status}\r\nContent-Length: 5\r\n\r\n{body}").unwrap();
            request.join("\n")
        });
        (
            Hub { endpoint, cache: cache.into(), token: Some("secret".into()), offline: false },
            server,
        )
    }

    #[test]
    fn a_file_is_fetched_once_into_the_standard_cache() {
        let cache = tempfile::tempdir().unwrap();
        let (hub, server) = hub(cache.path(), "200 OK", "hello");
        let path = hub.fetch(FILE, &Progress::default()).unwrap();
        assert_eq!(path, cache.path().join("models--some--model/snapshots/abc/weights.bin"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "hello");

        let request = server.join().unwrap();
        assert!(request.starts_with("GET /some/model/resolve/abc/weights.bin "), "{request}");
        assert!(request.contains("Bearer secret"));
        assert_eq!(hub.fetch(FILE, &Progress::default()).unwrap(), path, "the server is gone");
    }

    #[test]
    fn a_refused_cut_or_altered_download_leaves_nothing() {
        for (status, body, expected) in [
            ("404 Not Found", "nope!", "cannot download"),
            ("200 OK", "hel", "cannot download"),
            ("200 OK", "jello", "gave a file with the SHA-256"),
        ] {
            let cache = tempfile::tempdir().unwrap();
            let error = hub(cache.path(), status, body).0.fetch(FILE, &Progress::default());
            assert!(error.unwrap_err().to_string().contains(expected));
            let snapshot = cache.path().join("models--some--model/snapshots/abc");
            assert_eq!(fs::read_dir(snapshot).into_iter().flatten().count(), 0);
        }
    }

    #[test]
    fn the_main_revision_is_asked_for_once_and_an_unpinned_file_may_be_absent() {
        let (cache, progress) = (tempfile::tempdir().unwrap(), Progress::default());
        let answering = |status| hub(cache.path(), status, "hello").0;
        let revision = |hub: &Hub| hub.main_revision("some/model", "config.json").unwrap();
        assert_eq!(revision(&answering("401 Unauthorized")), None);
        let once = answering("200 OK\r\nX-Repo-Commit: 0123456789012345678901234567890123456789");
        assert_eq!([revision(&once), revision(&once)].map(|commit| commit.unwrap().len()), [40; 2]);

        let fetch = |status| answering(status).fetch_unpinned("some/model", "abc", "a", &progress);
        assert_eq!(fetch("404 Not Found").unwrap(), None);
        assert!(fetch("500 Broken").is_err());
        assert_eq!(fs::read_to_string(fetch("200 OK").unwrap().unwrap()).unwrap(), "hello");
    }

    #[test]
    fn offline_asks_nobody() {
        let cache = tempfile::tempdir().unwrap();
        let hub = Hub { offline: true, ..hub(cache.path(), "200 OK", "hello").0 };
        assert!(matches!(hub.fetch(FILE, &Progress::default()), Err(Error::Offline { .. })));
    }
}
