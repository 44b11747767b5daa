// ZA-0006: MISSING_SOURCE_ZEROIZE at agent/src/lib.rs:7
// Written by auditdesk. It exits with 0 if the secret is left in memory, 1 if it is gone, and 2 if the run proves nothing.

#[macro_export]
macro_rules! auditdesk_site {
    // Expanded in "src/lib.rs".
    (poc) => {
        const _: () = {
            extern crate auditdesk_poc as poc;
            fn auditdesk_run() {
                let mut value = <Unlocked as poc::Make>::make(); // input: Unlocked
                let value = poc::black_box(poc::Box::new(value));
                poc::holds(unsafe { &raw const value.passphrase }, true);
                poc::observe(move || poc::discard(value));
                poc::conclude(false)
            }
            #[unsafe(export_name = "main")]
            extern "C" fn auditdesk_main() -> i32 {
                poc::main("0 1 1 3739623265383338:0 3134313666306638:0 6237303739313661:0 3838393238383133:0", poc::Search::All, auditdesk_run)
            }
        };
    };
    // Expanded in "src/lib.rs".
    (make_1) => {
        const _: () = {
            extern crate auditdesk_poc as poc;
            impl poc::Make for Unlocked {
                fn make() -> Self {
                    let it = poc::slot::<Self>();
                    unsafe {
                        poc::secret(|| poc::fill!(&raw mut (*it.0).passphrase));
                        poc::fill!(&raw mut (*it.0).until);
                    }
                    it.take()
                }
            }
        };
    };
}
