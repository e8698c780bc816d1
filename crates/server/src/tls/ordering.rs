//! One order at an ACME authority (RFC 8555), with the challenge `http-01`, and the words for its failure.

use super::certificates::Certificate;
use super::renewal::{Challenge, Failure, Issued, ORDER_TIME};
use brickpong_store::now_ms;
use instant_acme::{
    Account, AuthorizationStatus, ChallengeType, Error, Identifier, NewAccount, NewOrder, Order, OrderStatus,
    Problem, RetryPolicy,
};
use serde_json::Value;
use std::time::Duration;
use tokio::time::timeout;

const POLLING: RetryPolicy = RetryPolicy::new().backoff(1.3).timeout(ORDER_TIME);
/// The time to sign in. If that runs out, no order has been placed.
const SIGN_IN_TIME: Duration = Duration::from_secs(20);
/// The most of the authority's own message that is repeated.
const MOST_CHARACTERS: usize = 400;

/// An order that waits for its challenge to be answered.
pub(super) struct OpenOrder(Order);

/// Gives the account, and its credentials to keep. Where `credentials` are missing or unreadable, it is a new one.
pub(super) async fn sign_in(
    directory: &str,
    credentials: Option<Value>,
) -> Result<(Account, Value), Failure> {
    let signing_in = async {
        if let Some(kept) = credentials
            && let Ok(credentials) = serde_json::from_value(kept.clone())
        {
            return Ok((Account::builder()?.from_credentials(credentials).await?, kept));
        }
        let new = NewAccount { contact: &[], terms_of_service_agreed: true, only_return_existing: false };
        let (account, credentials) = Account::builder()?.create(&new, directory.to_owned(), None).await?;
        Ok((account, serde_json::to_value(credentials)?))
    };
    let signed_in =
        timeout(SIGN_IN_TIME, signing_in).await.unwrap_or(Err(Error::Other("no answer came".into())));
    signed_in.map_err(|error| Failure { is_counted: matches!(error, Error::Api(_)), ..error.into() })
}

impl OpenOrder {
    /// `None` if the authority no longer knows the account.
    pub(super) async fn place(account: &Account, domain: &str) -> Result<Option<OpenOrder>, Failure> {
        match account.new_order(&NewOrder::new(&[Identifier::Dns(domain.to_owned())])).await {
            Err(Error::Api(problem)) if matches!(kind(&problem), "accountDoesNotExist" | "unauthorized") => {
                Ok(None)
            }
            order => Ok(Some(OpenOrder(order?))),
        }
    }

    /// `publish` must have every node answer the challenge before it returns.
    pub(super) async fn prove<F: Future<Output = Result<(), Failure>>>(
        &mut self,
        publish: impl Fn(Challenge) -> F,
    ) -> Result<(), Failure> {
        let mut authorizations = self.0.authorizations();
        while let Some(mut authorization) = authorizations.next().await.transpose()? {
            // The authority remembers a proof for some days.
            if authorization.status == AuthorizationStatus::Pending {
                let offered = authorization.challenge(ChallengeType::Http01);
                let mut challenge = offered.ok_or(Error::Unsupported("the challenge http-01"))?;
                let answer = challenge.key_authorization().as_str().to_owned();
                publish(Challenge { token: challenge.token.clone(), answer }).await?;
                challenge.set_ready().await?;
            }
        }
        if self.0.poll_ready(&POLLING).await? == OrderStatus::Ready {
            return Ok(());
        }
        // The cause may be given only with the challenge that failed.
        let mut authorizations = self.0.authorizations();
        while let Some(mut authorization) = authorizations.next().await.transpose()? {
            if let Some(problem) =
                authorization.refresh().await?.challenges.iter().find_map(|it| it.error.clone())
            {
                return Err(Error::Api(problem).into());
            }
        }
        Err(Error::Other("it declared the order invalid".into()).into())
    }

    pub(super) async fn collect(mut self) -> Result<Issued, Failure> {
        let key = self.0.finalize().await?;
        let chain = self.0.poll_certificate(&POLLING).await?;
        let certificate = Certificate::from_pem(&chain, &key).map_err(|cause| Error::Other(cause.into()))?;
        Ok(Issued { chain, key, validity: certificate.validity, obtained_ms: now_ms() })
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        let (advice, words) = match &error {
            Error::Api(problem) => (advice(kind(problem)), problem.detail.clone().unwrap_or_default()),
            Error::Timeout(_) => ("The authority took too long.", String::new()),
            Error::Json(_) => {
                ("The answer was not an ACME authority's. Check --acme-directory.", error.to_string())
            }
            _ => {
                let causes =
                    std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
                let words = causes.last().map(ToString::to_string).unwrap_or_default();
                if words.contains("certificate") {
                    (
                        "The authority is not trusted. Install ca-certificates, or name its root in SSL_CERT_FILE.",
                        words,
                    )
                } else {
                    (
                        "The authority cannot be reached, or cannot be used. Check that this machine can connect out.",
                        words,
                    )
                }
            }
        };
        let words: String =
            words.chars().filter(|letter| !letter.is_control()).take(MOST_CHARACTERS).collect();
        let cause = if words.is_empty() { advice.to_owned() } else { format!("{advice} ({words})") };
        Failure { cause, is_counted: true }
    }
}

fn kind(problem: &Problem) -> &str {
    problem.r#type.as_deref().and_then(|urn| urn.rsplit(':').next()).unwrap_or_default()
}

/// The kinds are those of RFC 8555, section 6.7.
fn advice(kind: &str) -> &'static str {
    match kind {
        "dns" => "The name has no address in DNS. Add an A or AAAA record that leads to this machine.",
        "connection" => {
            "The authority could not connect to port 80. Open it in the firewall, and check that the name's A and \
             AAAA records lead to this machine."
        }
        "unauthorized" | "incorrectResponse" | "tls" => {
            "Another server answered on port 80. Check that the name's A and AAAA records lead to this machine."
        }
        "caa" => "The name has a CAA record in DNS that forbids this authority.",
        "rateLimited" => "The authority's limit for this name or this address has been reached.",
        "rejectedIdentifier" => "The authority gives no certificate for this name. It must be a public one.",
        "externalAccountRequired" => "The authority needs an account with a key of its own. Choose another.",
        _ => "The authority refused.",
    }
}
